#include "aggregator/record/counters.h"

#include <pthread.h>

#include <algorithm>
#include <bitset>
#include <mutex>

#include "aggregator/profile/counter_rows.h"
#include "aggregator/record/capture.h"
#include "aggregator/record/per_thread.h"
#include "aggregator/record/threads.h"
#include "aggregator/record/tool_scope.h"

namespace waitscope::record {
namespace {

constinit std::span<const Id> events;

// Signed, since estimates of a shared hardware counter can step backwards.
struct NodeCounts {
  const Node* node;
  std::int64_t* self;
};

// Counts that have been read and belong to no node yet.
struct Unassigned {
  Counts counts{};
  Ticks since = 0;
  Ticks late_until = 0;  // Edges before this instant were reported after they had happened.

  // OpenMP reports the end of a wait long after it, when the counts hold idling too. So a wait gets
  // its share by time, and so do the regions that end with it. Work gets all that was counted.
  Counts take(const Node& node, Ticks edge, Ticks now) {
    const bool is_wait =
        node.kind == RegionKind::kOmpBarrier || node.kind == RegionKind::kOmpOverhead;
    if (is_wait) late_until = now;
    const bool is_late = node.kind != RegionKind::kThread && edge < late_until && since < now;
    const double share = is_late ? static_cast<double>(clock::elapsed(since, edge)) /
                                       static_cast<double>(now - since)
                                 : 1;
    since = std::max(since, edge);
    Counts taken{};
    for (std::size_t i = 0; i < events.size(); ++i) {
      taken[i] = static_cast<std::int64_t>(share * static_cast<double>(counts[i]));
      counts[i] -= taken[i];
    }
    return taken;
  }
};

struct ThreadCounts {
  // Others hold it for one reading, which is nothing beside the system call at each edge.
  std::mutex mutex;
  CounterSet* set = nullptr;
  std::bitset<kMostCounters> counted;
  bool is_paused = false;
  Counts totals{};
  Counts assigned{};
  Unassigned unassigned;
  IdTable<NodeCounts> nodes;

  void read(bool keeps) {
    if (set == nullptr) return;
    const Counts before = totals;
    // The reading is a cancellation point, where the program may have none.
    int cancel_state = 0;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    set->read(totals);
    pthread_setcancelstate(cancel_state, nullptr);
    if (!keeps || is_paused) return;
    for (std::size_t i = 0; i < events.size(); ++i) unassigned.counts[i] += totals[i] - before[i];
  }

  NodeCounts* add(Arena& arena, const Node& node) {
    void* self = arena.allocate(events.size() * sizeof(std::int64_t), Need::kEssential);
    if (self == nullptr) return nullptr;
    return nodes.add(arena, Need::kEssential, node.id, &node, static_cast<std::int64_t*>(self));
  }

  void trace(TraceBuffer& buffer, const Counts& taken) {
    for (std::size_t i = 0; i < events.size(); ++i) {
      if (counted[i]) buffer.add(notes::Count{events[i], assigned[i] += taken[i]});
    }
  }

  void charge(Thread& thread, const Node& node, Ticks edge) {
    const std::scoped_lock lock(mutex);
    if (set == nullptr) return;
    const Ticks now = clock::now();
    read(true);
    const Counts taken = unassigned.take(node, edge, now);
    if (is_tracing_now()) trace(thread.trace(), taken);
    NodeCounts* counts = nodes.find(node.id);
    const bool is_new = counts == nullptr;
    if (is_new && (counts = add(thread.arena(), node)) == nullptr) return;
    for (std::size_t i = 0; i < events.size(); ++i) counts->self[i] += taken[i];
    // The fresh pages of the tool's own records are not the program's faults.
    if (is_new) read(false);
  }
};

void charge_current(Thread& thread, Ticks edge) {
  // A forked child may leave a region that its parent entered.
  if (thread_binding.is_excluded) return;
  if (auto* counts = PerThread<ThreadCounts>::existing()) {
    counts->charge(thread, thread.current(), edge);
  }
}

void note_pause(bool paused) {
  if (thread_binding.is_excluded) return;
  const ToolScope scope;
  for_each_thread([&](const Thread& thread) {
    ThreadCounts* counts = PerThread<ThreadCounts>::of(thread);
    if (counts == nullptr) return;
    const std::scoped_lock lock(counts->mutex);
    counts->read(true);
    counts->is_paused = paused;
  });
}

void add_thread_counts(Capture& capture, const Thread& thread, ThreadCounts& counts,
                       std::vector<profile::CounterRow>& rows) {
  const auto add = [&](const Node& node, const std::int64_t* self, bool keeps_zeros = false) {
    for (std::size_t i = 0; i < events.size(); ++i) {
      if (!counts.counted[i] || (self[i] <= 0 && !keeps_zeros)) continue;
      rows.push_back({thread.index, capture.define(node), events[i],
                      static_cast<std::uint64_t>(std::max<std::int64_t>(self[i], 0))});
    }
  };
  const std::scoped_lock lock(counts.mutex);
  counts.nodes.for_each([&](Id, const NodeCounts& node) { add(*node.node, node.self); });

  const Ticks now = clock::now();
  counts.read(true);
  Unassigned rest = counts.unassigned;
  std::vector<Visit> open(thread.open_visit_count());
  open.resize(thread.read_open_visits(now, open));
  if (!open.empty()) {
    add(*open.back().node, rest.take(*open.back().node, open.back().end, now).data());
  }
  add(thread.tree().root(), rest.counts.data(), true);
}

}  // namespace

void start_counters(std::span<const Id> counted_events) {
  events = counted_events;
  add_edge_listener(
      {.entering = [](Thread& thread, Node&, Ticks now) { charge_current(thread, now); },
       .leaving = [](Thread& thread, const Visit& visit) { charge_current(thread, visit.end); }});
  clock::add_pause_listener(note_pause);
}

void begin_counting(Thread& thread, CounterSet& set) {
  ThreadCounts* counts = PerThread<ThreadCounts>::get(thread);
  if (counts == nullptr) return;
  const std::scoped_lock lock(counts->mutex);
  counts->set = &set;
  for (std::size_t i = 0; i < events.size(); ++i) {
    if (set.counts(i)) counts->counted.set(i);
  }
  counts->is_paused = clock::paused();
  counts->totals = {};
  counts->unassigned.since = clock::now();
  counts->read(false);
}

void end_counting(Thread& thread) {
  ThreadCounts* counts = PerThread<ThreadCounts>::existing();
  if (counts == nullptr) return;
  std::vector<Visit> open(thread.open_visit_count());
  thread.read_open_visits(clock::now(), open);
  counts->charge(thread, *open.back().node, open.back().end);
  counts->charge(thread, thread.tree().root(), clock::now());
  const std::scoped_lock lock(counts->mutex);
  counts->set = nullptr;
}

void add_counts(Capture& capture) {
  std::vector<profile::CounterRow> rows;
  for_each_thread([&](const Thread& thread) {
    if (ThreadCounts* counts = PerThread<ThreadCounts>::of(thread)) {
      add_thread_counts(capture, thread, *counts, rows);
    }
  });
  capture.own.add(rows);
}

}  // namespace waitscope::record
