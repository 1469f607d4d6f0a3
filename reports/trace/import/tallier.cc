#include "reports/trace/import/tallier.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "reports/trace/import/traffic.h"

namespace waitscope::trace {
namespace {

using profile::RegionKind;

// A shorter call cannot be told from one that did not wait.
constexpr std::uint64_t kShortestSlowCallNs = 4000;

void add_slow_call(ThreadTally& thread, Id node, std::uint64_t length_ns) {
  const std::uint32_t size_class = std::bit_width(thread.call_bytes);
  const std::uint32_t duration_class = std::bit_width(length_ns);
  profile::SlowCallRow& row = thread.slow_calls[combine(node, size_class << 8 | duration_class)];
  row = {.node = node,
         .size_class = size_class,
         .duration_class = duration_class,
         .calls = row.calls + 1,
         .messages = row.messages + thread.call_messages,
         .bytes = row.bytes + thread.call_bytes,
         .total_ns = row.total_ns + length_ns};
}

void release(ThreadTally& thread, const Event& event) {
  const auto held = thread.locks.find(event.id);
  if (held == thread.locks.end()) return;
  thread.of(held->second.node).hold_ns += event.time - held->second.since_ns;
  thread.locks.erase(held);
}

}  // namespace

Tallier::Tallier(const Definitions& definitions, Tallies& tallies)
    : definitions_(definitions), tallies_(tallies) {
  tallies.ranks.resize(definitions.ranks.size());
  for (const Location& location : definitions.locations)
    tallies.threads.emplace_back().leads_teams = location.thread == 0;
}

void Tallier::on_node(const TraceNode& node) {
  tallies_.nodes.push_back(node);
  NodeFacts& facts = nodes_.emplace_back();
  if (node.region == kNoIndex) return;
  const RegionDefinition& region = definitions_.regions[node.region];
  facts = {region.kind, activity_of(region.kind), is_finalize(region)};
  // A visit of omp_set_lock is all waiting, since the lock is held past its end.
  if (region.kind == RegionKind::kOmpLock && region.name.ends_with("lock"))
    facts.activity = profile::Activity::kLock;
}

void Tallier::on_time(std::uint32_t location, std::uint32_t node, std::uint64_t from_ns,
                      std::uint64_t to_ns) {
  ThreadTally& thread = tallies_.threads[location];
  RankTally& rank = rank_of(location);
  if (thread.begin_ns == kNever) {
    thread.begin_ns = from_ns;
  } else if (from_ns > thread.end_ns && from_ns <= rank.account_end_ns &&
             definitions_.locations[location].thread == 0) {
    rank.paused_ns += from_ns - thread.end_ns;
  }
  thread.end_ns = to_ns;
  // OMPT tells a worker that its closing barrier has ended only when it is next needed.
  const RegionKind kind = nodes_[node].kind;
  if (to_ns > thread.team_end_ns &&
      (kind == RegionKind::kOmpBarrier || kind == RegionKind::kOmpParallel)) {
    const std::uint64_t idle_from_ns = std::max(from_ns, thread.team_end_ns);
    add_time(location, node, from_ns, idle_from_ns);
    return add_time(location, 0, idle_from_ns, to_ns);
  }
  add_time(location, node, from_ns, to_ns);
}

void Tallier::add_time(std::uint32_t location, std::uint32_t node, std::uint64_t from_ns,
                       std::uint64_t to_ns) {
  ThreadTally& thread = tallies_.threads[location];
  const RankTally& rank = rank_of(location);
  const std::uint64_t begin_ns = std::max(from_ns, rank.account_begin_ns);
  const std::uint64_t end_ns = std::min(to_ns, rank.account_end_ns);
  const std::uint64_t counted_ns = end_ns - std::min(begin_ns, end_ns);
  NodeTally& tally = thread.of(node);
  tally.row.self_ns += to_ns - from_ns;
  tally.row.startup_self_ns += to_ns - from_ns - counted_ns;
  if (nodes_[node].activity == profile::Activity::kLock) tally.lock_wait_ns += to_ns - from_ns;
  if (counted_ns == 0) return;
  thread.timeline.add(nodes_[node].activity, begin_ns - std::min(rank.paused_ns, begin_ns),
                      counted_ns);
}

void Tallier::on_event(std::uint32_t location, std::uint32_t node, const Event& event) {
  ThreadTally& thread = tallies_.threads[location];
  switch (event.type) {
    case EventType::kEnter:
      return enter(location, node, event.time);
    case EventType::kLeave:
      return;
    case EventType::kMetric:
      return read_metric(thread, node, event);
    case EventType::kFork:
      thread.leads_teams |= thread.parallels.empty();
      thread.has_forked = true;
      return;
    case EventType::kTaskCreate:
      if (!thread.parallels.empty()) ++thread.of(thread.parallels.back()).tasks_created;
      return;
    case EventType::kAcquire:
      return acquire(thread, node, event);
    case EventType::kRelease:
      return release(thread, event);
    default:
      return add_traffic(tallies_, rank_of(location), location, node, event);
  }
}

void Tallier::on_visit(std::uint32_t location, std::uint32_t node, std::uint64_t enter_ns,
                       std::uint64_t leave_ns, bool is_last) {
  if (!is_last) return;
  ThreadTally& thread = tallies_.threads[location];
  const std::uint64_t length_ns = std::clamp(thread.team_end_ns, enter_ns, leave_ns) - enter_ns;
  profile::MeasureRow& row = thread.of(node).row;
  ++row.visits;
  row.least_ns = std::min(row.least_ns, length_ns);
  row.most_ns = std::max(row.most_ns, length_ns);

  const NodeFacts& facts = nodes_[node];
  if (facts.kind == RegionKind::kOmpParallel) leave_parallel(location, leave_ns);
  if (!is_mpi(facts.kind)) return;
  if (facts.kind == RegionKind::kMpiLifecycle && !facts.is_finalize)
    begin_account(location, leave_ns);
  if (length_ns >= kShortestSlowCallNs && synchronises(facts.kind))
    add_slow_call(thread, tallies_.nodes[node].id, length_ns);
  thread.call_messages = thread.call_bytes = 0;
}

RankTally& Tallier::rank_of(std::uint32_t location) {
  return tallies_.ranks[definitions_.locations[location].rank];
}

std::span<ThreadTally> Tallier::threads_beside(std::uint32_t location) {
  const Process& process = definitions_.ranks[definitions_.locations[location].rank];
  return std::span(tallies_.threads).subspan(process.first_location, process.locations);
}

void Tallier::leave_parallel(std::uint32_t location, std::uint64_t time_ns) {
  ThreadTally& thread = tallies_.threads[location];
  if (!thread.parallels.empty()) thread.parallels.pop_back();
  thread.team_end_ns = kNever;
  if (!thread.parallels.empty() || definitions_.locations[location].thread != 0) return;
  const std::span<ThreadTally> threads = threads_beside(location);
  // Where several threads lead teams, it is not known whose a worker is.
  if (std::ranges::any_of(threads.subspan(1), &ThreadTally::leads_teams)) return;
  for (ThreadTally& worker : threads) {
    if (!worker.parallels.empty()) worker.team_end_ns = std::min(worker.team_end_ns, time_ns);
  }
}

void Tallier::enter(std::uint32_t location, std::uint32_t node, std::uint64_t time_ns) {
  ThreadTally& thread = tallies_.threads[location];
  const NodeFacts& facts = nodes_[node];
  if (facts.is_finalize) rank_of(location).account_end_ns = time_ns;
  const bool is_section =
      facts.kind == RegionKind::kOmpLock && facts.activity != profile::Activity::kLock;
  thread.lock_asked_ns = is_section ? time_ns : kNever;
  thread.joins_teams |= is_openmp(facts.kind);
  if (facts.kind != RegionKind::kOmpParallel) return;
  if (std::exchange(thread.has_forked, false)) ++thread.of(node).forks;
  thread.parallels.push_back(node);
}

// Until now it was not known that the trace has an MPI_Init, and so all time was counted.
void Tallier::begin_account(std::uint32_t location, std::uint64_t time_ns) {
  RankTally& rank = rank_of(location);
  if (rank.account_begin_ns != 0) return;
  rank.account_begin_ns = time_ns;
  rank.paused_ns = 0;
  for (ThreadTally& thread : threads_beside(location)) {
    if (thread.begin_ns >= time_ns) continue;
    for (NodeTally& tally : thread.nodes) tally.row.startup_self_ns = tally.row.self_ns;
    thread.timeline = {};
  }
}

// A reading comes before the enter or leave that it belongs to, so the growth is that of `node`.
void Tallier::read_metric(ThreadTally& thread, std::uint32_t node, const Event& event) const {
  if (!definitions_.metrics[event.subject].accumulates) return;
  if (event.subject >= thread.readings.size()) thread.readings.resize(event.subject + 1, kNever);
  const std::uint64_t previous = std::exchange(thread.readings[event.subject], event.amount);
  if (previous >= event.amount) return;
  std::vector<std::uint64_t>& counts = thread.of(node).counts;
  if (event.subject >= counts.size()) counts.resize(event.subject + 1);
  counts[event.subject] += event.amount - previous;
}

void Tallier::acquire(ThreadTally& thread, std::uint32_t node, const Event& event) const {
  if (nodes_[node].kind != RegionKind::kOmpLock) return;
  const std::uint64_t asked_ns = std::exchange(thread.lock_asked_ns, kNever);
  if (asked_ns < event.time) {
    thread.of(node).lock_wait_ns += event.time - asked_ns;
    thread.timeline.relabel_last(profile::Activity::kCompute, profile::Activity::kLock,
                                 event.time - asked_ns);
  }
  thread.locks.insert_or_assign(event.id, HeldLock{node, event.time});
}

}  // namespace waitscope::trace
