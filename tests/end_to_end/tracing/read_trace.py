"""Reads a trace with python3-otf2, and prints its totals and what is wrong with it as JSON."""

import json
import sys
from collections import Counter, defaultdict

import otf2

SYNCHRONISING = {"BARRIER", "ALLREDUCE", "ALLGATHER", "ALLTOALL"}


def rank_of(location):
    return int(location.group.name.split()[1])


def attribute(event, name):
    values = [value for key, value in (event.attributes or {}).items() if key.name == name]
    return values[0] if values else None


def is_inter(communicator):
    return communicator.group.group_flags == otf2.GroupFlag.GLOBAL_MEMBERS


def peer_of(location, communicator, number):
    group = communicator.group
    if is_inter(communicator):
        return number
    return rank_of(group.members[number] if group.members else location)


class Summary:
    def __init__(self):
        self.faults = []
        self.records = Counter()
        self.regions = defaultdict(Counter)
        self.open = defaultdict(list)
        self.messages = defaultdict(Counter)
        self.sends = defaultdict(list)
        self.receives = defaultdict(list)
        self.requests = {}
        self.collectives = defaultdict(list)
        self.sequences = Counter()
        self.teams = Counter()
        self.tasks = set()
        self.acquisitions = Counter()
        self.bytes = Counter()
        self.counts = {}

    def require(self, holds, fault):
        if not holds and len(self.faults) < 10:
            self.faults.append(fault)

    def Enter(self, location, event):
        self.open[location].append(event)

    def Leave(self, location, event):
        entry = self.open[location].pop()
        self.require(entry.region is event.region, "leaves another region")
        self.regions[event.region.name].update(visits=1, time_s=1e-9 * (event.time - entry.time))

    def add_message(self, messages, event, order, **facts):
        skipped = attribute(event, "waitscope::skipped") or 0
        messages.append((order, skipped, dict(facts, time=event.time, bytes=event.msg_length)))

    def MpiSend(self, location, event):
        pair = rank_of(location), peer_of(location, event.communicator, event.receiver)
        self.messages[pair].update(count=1, bytes=event.msg_length)
        self.add_message(self.sends[pair, event.communicator, event.msg_tag], event, event.time)

    def MpiIsend(self, location, event):
        self.MpiSend(location, event)
        self.MpiIrecvRequest(location, event)

    def MpiIrecvRequest(self, location, event):
        self.requests[rank_of(location), event.request_id] = self.records.total()

    def MpiIsendComplete(self, location, event):
        order = self.requests.pop((rank_of(location), event.request_id), None)
        self.require(order is not None, "completes an unknown request")
        return order

    NonBlockingCollectiveRequest = MpiIrecvRequest
    NonBlockingCollectiveComplete = MpiRequestCancelled = MpiIsendComplete

    def MpiRecv(self, location, event, order=None):
        pair = peer_of(location, event.communicator, event.sender), rank_of(location)
        messages = self.receives[pair, event.communicator, event.msg_tag]
        self.add_message(messages, event, order or self.records.total())

    def MpiIrecv(self, location, event):
        self.MpiRecv(location, event, self.MpiIsendComplete(location, event))

    def MpiCollectiveEnd(self, location, event):
        key = location, event.communicator
        sequence = attribute(event, "waitscope::sequence")
        self.sequences[key] = self.sequences[key] + 1 if sequence is None else sequence
        operation = str(event.collective_op).split(".")[-1]
        self.bytes[operation] += event.size_sent + event.size_received
        is_one_group = event.communicator.group.members and not is_inter(event.communicator)
        if operation in SYNCHRONISING and is_one_group:
            self.collectives[event.communicator, self.sequences[key]].append(
                (self.open[location][-1].time, event.time, operation))

    def RmaPut(self, location, event):
        self.bytes["rma"] += event.bytes

    RmaGet = RmaPut

    def RmaAtomic(self, location, event):
        self.bytes["rma"] += event.bytes_sent + event.bytes_received

    def IoOperationComplete(self, location, event):
        self.bytes[event.handle.file.name.split("/")[-1]] += event.bytes_result

    def ThreadTeamBegin(self, location, event):
        members = event.thread_team.group.members
        self.require(location in members, "begins a team that it is not in")
        self.teams[event.thread_team] += len(members) - 1 if location is members[0] else -1

    def task_of(self, event):
        return event.thread_team, event.creating_thread, event.generation_number

    def ThreadTaskCreate(self, location, event):
        self.require(self.task_of(event) not in self.tasks, "creates a task twice")
        self.tasks.add(self.task_of(event))

    def ThreadTaskSwitch(self, location, event):
        is_known = event.generation_number == 0 or self.task_of(event) in self.tasks
        self.require(is_known, "runs an unknown task")

    def ThreadTaskComplete(self, location, event):
        self.tasks.discard(self.task_of(event))

    def ThreadAcquireLock(self, location, event):
        lock = rank_of(location), event.lock_id
        self.acquisitions[lock] += 1
        self.require(event.acquisition_order == self.acquisitions[lock], "takes a lock out of turn")

    def Metric(self, location, event):
        self.counts[location] = event.values[0]

    def pair_messages(self):
        def numbered(messages):
            found, number = {}, 0
            for _, skipped, message in sorted(messages, key=lambda item: item[0]):
                number += skipped + 1
                found[number] = message
            return found

        totals = Counter(paired=0, unpaired=0, early=0, unequal=0)
        for channel in self.sends.keys() | self.receives.keys():
            sends, receives = numbered(self.sends[channel]), numbered(self.receives[channel])
            totals["unpaired"] += len(sends.keys() ^ receives.keys())
            for number in sends.keys() & receives.keys():
                totals.update(paired=1, early=receives[number]["time"] < sends[number]["time"],
                              unequal=receives[number]["bytes"] != sends[number]["bytes"])
        return totals

    def result(self):
        self.require(not any(self.open.values()), "leaves a region open")
        self.require(not any(self.teams.values()), "has a team that lacks a thread")
        for calls in self.collectives.values():
            begins, ends, operations = zip(*calls)
            self.require(len(set(operations)) == 1, "pairs different collectives")
        return {
            "faults": self.faults,
            "records": self.records,
            "regions": [dict(totals, name=name) for name, totals in self.regions.items()],
            "messages": [{"from": a, "to": b, **sums} for (a, b), sums in self.messages.items()],
            "pairs": self.pair_messages(),
            "early_collectives": sum(
                min(call[1] for call in calls) < max(call[0] for call in calls)
                for calls in self.collectives.values()),
            "open_requests": len(self.requests),
            "open_tasks": len(self.tasks),
            "bytes": self.bytes,
            "first_counter": sum(self.counts.values()),
        }


def main():
    summary = Summary()
    with otf2.reader.open(sys.argv[1]) as trace:
        clock = trace.definitions.clock_properties
        for location, event in trace.events:
            name = type(event).__name__
            summary.records[name] += 1
            summary.require(0 <= event.time - clock.global_offset <= clock.trace_length,
                            "lies outside its time")
            if hasattr(summary, name):
                getattr(summary, name)(location, event)
        announced = sum(location.number_of_events for location in trace.definitions.locations)
        summary.require(announced == summary.records.total(), "miscounts its events")
    json.dump(summary.result(), sys.stdout)


main()
