#include "reports/trace/replay/collectives.h"

#include <algorithm>

namespace waitscope::trace {
namespace {

using profile::WaitPattern;

WaitPattern pattern_of(Flow flow) {
  return flow == Flow::kFromRoot ? WaitPattern::kOneToAll
         : flow == Flow::kToRoot ? WaitPattern::kAllToOne
         : flow == Flow::kScan   ? WaitPattern::kScan
                                 : WaitPattern::kAllToAll;
}

}  // namespace

Id Collectives::key_for(const Strand& strand, const Event& event) {
  const std::uint32_t counter = stage_.is_waitscopes ? strand.here.location : strand.rank;
  std::uint64_t& sequence = sequences_[key_of(event.subject, counter)];
  sequence = event.count != 0 ? event.count - 1 : sequence + 1;
  return combine(key_of(event.subject, 0), sequence);
}

std::uint32_t Collectives::position_in(std::uint32_t communicator, std::uint32_t rank) {
  const std::vector<std::uint32_t>& ranks = stage_.definitions.communicators[communicator].ranks;
  const auto [position, is_new] = positions_.add(key_of(communicator, rank));
  if (is_new) position = std::ranges::find(ranks, rank) - ranks.begin();
  return position;
}

Attendance Collectives::arrive(const Strand& strand, const Event& event) {
  const CommunicatorDefinition& group = stage_.definitions.communicators[event.subject];
  const std::size_t members = group.ranks.size() + group.other_ranks.size();
  const Id key = key_for(strand, event);
  if (members < 2 || event.flow == Flow::kNone) return {};

  std::shared_ptr<Operation>& entry = open_[key];
  if (!entry) {
    entry = std::make_shared<Operation>(Operation{key, static_cast<std::uint32_t>(members)});
    ++stage_.totals.collectives;
  }
  Attendance attendance{.operation = entry, .pattern = pattern_of(event.flow)};
  Operation& operation = *entry;
  ++operation.arrived;
  if (strand.here.time >= operation.latest.time) operation.latest = strand.here;
  const bool is_root = event.peer == strand.rank;
  if (is_root) operation.root_ns = strand.here.time;
  if (event.flow == Flow::kScan) {
    attendance.position = position_in(event.subject, strand.rank);
    std::vector<std::uint64_t>& arrivals = operation.arrivals;
    arrivals.resize(members + 2);
    arrivals[attendance.position] = strand.here.time + 1;
    for (std::uint32_t& at = operation.scanned; arrivals[at] != 0; ++at) {
      if (at > 0) arrivals[at] = std::max(arrivals[at], arrivals[at - 1]);
    }
  }
  if (operation.arrived >= members || is_root || event.flow == Flow::kScan) {
    for (const std::uint32_t rank : std::exchange(operation.waiters, {})) stage_.wake(rank);
  }
  const bool needs_others = event.flow == Flow::kFromRoot ? !is_root && event.peer != kNoIndex
                                                          : event.flow != Flow::kToRoot || is_root;
  // A group of an inter-communicator needs only the other one, or only its root.
  const bool is_one_group = group.other_ranks.empty() || event.flow == Flow::kFromRoot;
  if (event.is_strict && needs_others && is_one_group) attendance.needs = event.flow;
  return attendance;
}

std::optional<std::uint64_t> Collectives::ready_time(const Attendance& attendance) {
  const Operation& operation = *attendance.operation;
  if (attendance.needs == Flow::kNone) return 0;
  if (attendance.needs == Flow::kFromRoot) return operation.root_ns;
  if (attendance.needs == Flow::kScan) {
    if (operation.scanned <= attendance.position) return std::nullopt;
    return operation.arrivals[attendance.position] - 1;
  }
  if (operation.arrived < operation.members) return std::nullopt;
  return operation.latest.time;
}

void Collectives::depart(const Attendance& attendance) {
  Operation& operation = *attendance.operation;
  // The others may be paused, and then never come.
  if (++operation.departed >= (stage_.paused_ranks > 0 ? operation.arrived : operation.members)) {
    open_.erase(operation.key);
  }
}

}  // namespace waitscope::trace
