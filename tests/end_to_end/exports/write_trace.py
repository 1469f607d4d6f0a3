#!/usr/bin/python3
"""Writes a trace of two ranks as another tool would: write_trace.py STYLE FOLDER STEPS.

MPI_Init takes 100 ms, and so does each step. In milliseconds from a step's beginning:

             0         20        50             80  82   90        100
  rank 0     [ solve: a team    ][ pack        ][send][ allreduce    ]
  rank 1     [ solve: a team    ][irecv, wait      ]     [ allreduce ]

In a team, thread 0 holds a critical section until 20 and then waits at the barrier; thread 1 wants
it from 10, and works until 50. That is the style "scorep".

"awkward" is the same with a clock that is 7% faster, and a hard name in place of "pack".
"eztrace" has no team, no MPI_Init, no roles or places, no end of a receive, and regions that cross
at the end. Its rank 0 begins 20 ms early, with a task of 4 ms that it runs in a barrier of 10 ms.
"""

import sys

import otf2
from otf2.enums import CollectiveOp, GroupType, MetricMode, Paradigm, RegionRole

NO_ROOT = 0xFFFFFFFF
AWKWARD_NAME = '=1,"a";@b => c\n<b>&]]>\\\t流 BYTES'
TEAM_TIMES = [(0, 0, 20, 20), (10, 20, 30, 50)]


def communicator(
    definitions: otf2.registry.DefinitionRegistry,
    name: str,
    paradigm: Paradigm,
    members: list[otf2.definitions.Location],
) -> otf2.definitions.Comm:
    kind = GroupType.COMM_GROUP
    group = definitions.group(name, group_type=kind, paradigm=paradigm, members=members)
    return definitions.comm(name, group)


class Rank:
    def __init__(self, archive: otf2.writer.Writer, number: int, style: str) -> None:
        self.definitions = archive.definitions
        self.number = number
        self.is_scorep = style != "eztrace"
        self.packing = AWKWARD_NAME if style == "awkward" else "pack"
        host = self.definitions.system_tree_node(f"node{number}", class_name="node")
        process = self.definitions.location_group(f"Rank {number}", system_tree_parent=host)
        self.locations = [
            self.definitions.location(f"thread {thread}", group=process)
            for thread in range(2 if self.is_scorep else 1)
        ]
        self.threads = [archive.event_writer_from_location(each) for each in self.locations]
        self.primary = self.threads[0]
        self.regions: dict[str, otf2.definitions.Region] = {}

    def region(self, name: str, line: int = 0) -> otf2.definitions.Region:
        if name not in self.regions:
            paradigm = {"M": Paradigm.MPI, "!": Paradigm.OPENMP}.get(name[0], Paradigm.COMPILER)
            self.regions[name] = self.definitions.region(
                name,
                region_role=RegionRole.FUNCTION,
                paradigm=paradigm if self.is_scorep and name != AWKWARD_NAME else Paradigm.USER,
                source_file="/src/solver.c" if line and self.is_scorep else None,
                begin_line_number=line if self.is_scorep else 0,
            )
        return self.regions[name]

    def visit(self, name: str, begin: int, end: int, line: int = 0) -> None:
        self.primary.enter(begin, self.region(name, line))
        self.primary.leave(end, self.region(name))

    def team(self, at: int, step: int, team: otf2.definitions.Comm) -> None:
        parallel = self.region("!$omp parallel @solver.c:12", 12)
        critical = self.region("!$omp critical @solver.c:14", 14)
        body = self.region("!$omp critical sblock @solver.c:14", 14)
        barrier = self.region("!$omp implicit barrier @solver.c:18", 18)
        self.primary.thread_fork(at, Paradigm.OPENMP, 2)
        for number, thread in enumerate(self.threads):
            wants, gets, frees, arrives = (at + time for time in TEAM_TIMES[number])
            thread.thread_team_begin(at, team)
            thread.enter(at, parallel)
            thread.enter(wants, critical)
            thread.thread_acquire_lock(gets, Paradigm.OPENMP, 1, 2 * step + number + 1)
            thread.enter(gets, body)
            thread.leave(frees, body)
            thread.thread_release_lock(frees, Paradigm.OPENMP, 1, 2 * step + number + 1)
            thread.leave(frees, critical)
            thread.enter(arrives, barrier)
            thread.leave(at + 50, barrier)
            thread.leave(at + 50, parallel)
            thread.thread_team_end(at + 50, team)
        self.primary.thread_join(at + 50, Paradigm.OPENMP)

    def exchange(self, at: int, step: int, world: otf2.definitions.Comm) -> None:
        events = self.primary
        if self.number == 0:
            self.visit(self.packing, at + 50, at + 80, 30)
            events.enter(at + 80, self.region("MPI_Send"))
            events.mpi_send(at + 80, 1, world, 7, 800)
            events.leave(at + 81, self.region("MPI_Send"))
        else:
            events.enter(at + 50, self.region("MPI_Irecv"))
            events.mpi_irecv_request(at + 50, step)
            events.leave(at + 51, self.region("MPI_Irecv"))
            events.enter(at + 51, self.region("MPI_Wait"))
            if self.is_scorep:
                events.mpi_irecv(at + 82, 0, world, 7, 800, step)
            events.leave(at + 82, self.region("MPI_Wait"))
        arrives = at + (81, 90)[self.number]
        events.enter(arrives, self.region("MPI_Allreduce"))
        events.mpi_collective_begin(arrives)
        events.mpi_collective_end(at + 100, CollectiveOp.ALLREDUCE, world, NO_ROOT, 8, 8)
        events.leave(at + 100, self.region("MPI_Allreduce"))

    def run_as_scorep(self, steps: int, world: otf2.definitions.Comm) -> None:
        name = f"team {self.number}"
        team = communicator(self.definitions, name, Paradigm.OPENMP, self.locations)
        counter = self.definitions.metric("PAPI_TOT_INS", metric_mode=MetricMode.ACCUMULATED_START)
        self.definitions.region(
            "solver",
            canonical_name="/bin/solver -n /tmp/input",
            region_role=RegionRole.ARTIFICIAL,
            paradigm=Paradigm.MEASUREMENT_SYSTEM,
        )
        self.primary.program_begin(0, "/bin/solver", ["-n", "/tmp/input"])
        self.primary.enter(0, self.region("main", 40))
        self.visit("MPI_Init", 0, 100)
        for step in range(steps):
            at = 100 + 100 * step
            self.primary.metric(at, counter, 1000.0 * step)
            self.primary.enter(at, self.region("solve", 10))
            self.team(at, step, team)
            self.primary.metric(at + 50, counter, 1000.0 * step + 700)
            self.primary.leave(at + 50, self.region("solve"))
            self.exchange(at, step, world)
        end = 100 + 100 * steps
        if self.number == 0:
            self.primary.buffer_flush(end, end + 15)
        self.visit("MPI_Finalize", end, end + 10)
        self.primary.leave(end + 20, self.region("main"))

    def task_as_eztrace(self, at: int, team: otf2.definitions.Comm) -> None:
        self.primary.enter(at, self.region("OpenMP implicit barrier"))
        for time, generation in ((at + 1, 1), (at + 5, 0)):
            self.primary.leave(time, self.region("OpenMP task"))
            self.primary.thread_task_switch(time, team, 0, generation)
            self.primary.enter(time, self.region("OpenMP task"))
        self.primary.leave(at + 10, self.region("OpenMP implicit barrier"))

    def run_as_eztrace(self, steps: int, world: otf2.definitions.Comm) -> None:
        self.primary.enter((80, 100)[self.number], self.region("Working"))
        if self.number == 0:
            team = communicator(self.definitions, "team", Paradigm.OPENMP, self.locations)
            self.task_as_eztrace(80, team)
        for step in range(steps):
            self.exchange(100 + 100 * step, step, world)
        end = 100 + 100 * steps
        self.primary.enter(end, self.region("EZTrace finalize"))
        self.primary.leave(end, self.region("Working"))
        self.primary.leave(end, self.region("EZTrace finalize"))


def main(style: str, folder: str, steps: str) -> None:
    is_scorep = style != "eztrace"
    ticks = 1070 if style == "awkward" else 1000
    name = "traces" if is_scorep else "eztrace_log"
    with otf2.writer.open(folder, archive_name=name, timer_resolution=ticks) as archive:
        archive.creator = "Score-P" if is_scorep else ""
        ranks = [Rank(archive, number, style) for number in range(2)]
        group = archive.definitions.group
        primaries = [rank.locations[0] for rank in ranks]
        threads = [location for rank in ranks for location in rank.locations]
        for paradigm, members in ((Paradigm.MPI, primaries), (Paradigm.OPENMP, threads)):
            group("", group_type=GroupType.COMM_LOCATIONS, paradigm=paradigm, members=members)
        world = communicator(archive.definitions, "MPI_COMM_WORLD", Paradigm.MPI, primaries)
        for rank in ranks:
            (rank.run_as_scorep if is_scorep else rank.run_as_eztrace)(int(steps), world)


if __name__ == "__main__":
    main(*sys.argv[1:])
