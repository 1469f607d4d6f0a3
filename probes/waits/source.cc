// Feeds samples to the records of waits, and turns those records into tables.
#include "runtime/source.h"

#include <bit>

#include "aggregator/record/capture.h"
#include "aggregator/record/per_thread.h"
#include "aggregator/record/samples.h"
#include "aggregator/record/threads.h"
#include "aggregator/record/waits_state.h"

namespace waitscope::probes {
namespace {

using profile::RegionKind;
using record::Capture;
using record::Thread;
using record::waits::State;
using States = record::PerThread<State>;

constinit Relaxed<bool> job_has_begun;

// In the signal handler. Time in a wait is known exactly, so such samples are of no use, but for
// those that show a rank to be late because of its own threads.
void hold_sample(Thread& thread, const record::Sample& sample) {
  State* state = States::existing();
  const RegionKind kind = sample.node->kind;
  if (state == nullptr || profile::is_mpi(kind)) return;
  const bool is_work = sample.place == profile::SamplePlace::kProgram;
  const record::waits::HeldSample held{sample.node, is_work ? sample.frame : nullptr,
                                       sample.weight};
  if (job_has_begun.get() && thread.role.get() != profile::ThreadRole::kOpenMpWorker) {
    state->lead_ups.hold_for_mpi(held);
    record::waits::hot_state.quick_below.set(0);
  }
  if (sample.node->inside_openmp_body && kind != RegionKind::kOmpBarrier &&
      kind != RegionKind::kOmpOverhead) {
    state->lead_ups.hold_for_barrier(held);
    thread.watch_next_synchronisation();
  }
}

void synchronised(Thread& thread, const record::Visit& visit) {
  if (visit.node->kind != RegionKind::kOmpBarrier) {
    thread.watch_next_synchronisation();
  } else if (State* state = States::existing()) {
    state->lead_ups.barrier_ended(thread.arena(), visit);
  }
}

void start() {
  record::set_sample_listener(hold_sample);
  record::set_synchronisation_listener(synchronised);
}

void stop() {
  record::for_each_thread([](Thread& thread) {
    State* state = States::of(thread);
    if (state != nullptr && state == States::existing()) state->lead_ups.end_burst(thread.arena());
  });
}

struct Rows {
  std::vector<profile::CollectiveInstanceRow> collectives;
  std::vector<profile::SlowCallRow> slow_calls;
  std::vector<profile::TransferRow> transfers;
  std::vector<profile::PeerWaitRow> peer_waits;
  std::vector<profile::LeadUpRow> lead_ups;
};

std::uint32_t class_of(std::uint64_t value) { return std::bit_width(value); }

void add_rows(Capture& capture, std::uint32_t thread, const State& state, Rows& rows) {
  for (const auto& [key, members, node, duration] : state.collectives.read()) {
    const std::uint64_t ns = capture.nanoseconds(duration);
    rows.collectives.push_back({key.priority(), key.instance, capture.define(*node), key.rarity,
                                members, 1, ns, ns, capture.rank});
  }
  state.slow_calls.for_each([&](Id, const record::waits::SlowCalls& slow) {
    const std::uint64_t calls = slow.calls.get();
    const std::uint64_t ns = capture.nanoseconds(slow.ticks.get());
    if (calls == 0) return;
    rows.slow_calls.push_back({thread, capture.define(*slow.node), slow.size_class,
                               class_of(ns / calls), calls, slow.messages.get(), slow.bytes.get(),
                               ns});
    rows.transfers.push_back({slow.size_class, class_of(ns / calls), calls, slow.bytes.get(), ns});
  });
  state.peer_waits.for_each([&](Id, const record::waits::PeerWait& wait) {
    rows.peer_waits.push_back({capture.define(*wait.node), wait.peer.rank, wait.peer.is_receive,
                               capture.nanoseconds(wait.ticks.get())});
  });
  state.lead_ups.filed().for_each([&](Id, const record::waits::LeadUps::Filed& filed) {
    rows.lead_ups.push_back({capture.define(*filed.first_call), capture.define(*filed.longest_call),
                             class_of(capture.nanoseconds(filed.duration)),
                             capture.define(*filed.node), capture.define(filed.frame),
                             filed.samples.get(), filed.weight.get()});
  });
}

profile::ClockCostRow measure_clock(const Capture& capture) {
  constexpr int kReadings = 100;
  Ticks least = ~Ticks{0};
  for (int round = 0; round < 4; ++round) {
    const Ticks begin = clock::wall();
    for (int i = 1; i < kReadings; ++i) clock::now();
    least = std::min(least, clock::elapsed(begin, clock::wall()));
  }
  return {capture.nanoseconds(least * (1000 / kReadings))};
}

void collect(Capture& capture) {
  Rows rows;
  record::for_each_thread([&](const Thread& thread) {
    if (const State* state = States::of(thread)) add_rows(capture, thread.index, *state, rows);
  });
  capture.shared.add(rows.collectives);
  capture.shared.add(rows.transfers);
  capture.shared.add(rows.lead_ups);
  capture.shared.add<profile::ClockCostRow>({measure_clock(capture)});
  capture.own.add(rows.slow_calls);
  capture.own.add(rows.peer_waits);
}

WAITSCOPE_SOURCE(
    waits, .start = start, .thread_begins = [](Thread& thread) { States::get(thread); },
    .job_begins = [] { job_has_begun.set(true); }, .stop = stop, .collect = collect);

}  // namespace
}  // namespace waitscope::probes
