#pragma once

#include <limits>
#include <map>
#include <optional>
#include <unordered_map>
#include <vector>

#include "aggregator/profile/mpi_rows.h"
#include "aggregator/profile/openmp_rows.h"
#include "aggregator/profile/rank_rows.h"
#include "aggregator/profile/wait_rows.h"
#include "reports/trace/import/activity_bins.h"
#include "reports/trace/replay/observer.h"

// The sums that a profile holds, as they are gathered from a trace. Times are the trace's.
namespace waitscope::trace {

inline constexpr std::uint64_t kNever = std::numeric_limits<std::uint64_t>::max();

inline bool is_finalize(const RegionDefinition& region) {
  return region.kind == profile::RegionKind::kMpiLifecycle && region.name == "MPI_Finalize";
}

// A part of a lock's or a barrier's self time, which a profile keeps in a child node.
struct NodePart {
  profile::RegionKind kind;
  const char* name;

  Id id_under(Id node) const { return combine(node, id_of(name)); }
};

inline std::optional<NodePart> part_of(profile::RegionKind kind) {
  using enum profile::RegionKind;
  if (kind == kOmpLock) return NodePart{kOmpLockWait, profile::openmp::kLockWait};
  if (kind == kOmpBarrier) return NodePart{kOmpOverhead, profile::openmp::kRuntime};
  return std::nullopt;
}

struct NodeTally {
  std::uint32_t node = 0;
  profile::MeasureRow row{.least_ns = kNever};
  std::uint64_t forks = 0;
  std::uint64_t tasks_created = 0;
  std::uint64_t lock_wait_ns = 0;  // Part of the self time.
  std::uint64_t hold_ns = 0;
  std::vector<std::uint64_t> sizes;   // Messages by profile::size_bucket.
  std::vector<std::uint64_t> counts;  // By metric.
};

struct HeldLock {
  std::uint32_t node;
  std::uint64_t since_ns;
};

struct ThreadTally {
  NodeTally& of(std::uint32_t node) {
    if (node >= positions.size()) positions.resize(node + 1, kNoIndex);
    if (positions[node] == kNoIndex) {
      positions[node] = nodes.size();
      nodes.push_back({node});
    }
    return nodes[positions[node]];
  }

  bool is_worker() const { return joins_teams && !leads_teams; }

  std::vector<std::uint32_t> positions;  // In `nodes`, by node.
  std::vector<NodeTally> nodes;
  std::uint64_t begin_ns = kNever;
  std::uint64_t end_ns = 0;
  ActivityBins timeline;  // Leaves out pauses. Time outside every region counts as idle.
  bool joins_teams = false;
  bool leads_teams = false;              // From outside any; true of every primary thread.
  std::vector<std::uint32_t> parallels;  // The nodes of the open parallel regions.
  bool has_forked = false;               // And has not yet entered the parallel region.
  std::uint64_t team_end_ns = kNever;    // When the primary thread left the open parallel region.
  std::uint64_t lock_asked_ns = kNever;  // In a critical section that it has not got yet.
  std::unordered_map<std::uint64_t, HeldLock> locks;

  std::vector<std::uint64_t> readings;  // The latest of each metric, or kNever.
  // Of the MPI call that is open.
  std::uint64_t call_messages = 0;
  std::uint64_t call_bytes = 0;
  std::unordered_map<Id, profile::SlowCallRow> slow_calls;
};

struct RankTally {
  struct Poster {
    std::uint32_t location;
    std::uint32_t node;
  };

  std::uint64_t account_begin_ns = 0;     // 0 if the trace has no MPI_Init.
  std::uint64_t account_end_ns = kNever;  // kNever if it has no MPI_Finalize.
  std::uint64_t paused_ns = 0;            // Inside the account.
  std::map<std::uint32_t, profile::MessageRow> peers;
  std::map<std::uint32_t, profile::CommunicatorRow> communicators;
  std::unordered_map<std::uint64_t, Poster> requests;  // Open ones, whose bytes are still to come.
};

struct Tallies {
  std::vector<TraceNode> nodes;
  std::vector<ThreadTally> threads;  // By location.
  std::vector<RankTally> ranks;
  std::uint64_t receives_posted = 0;
  std::uint64_t receives_ended = 0;
};

}  // namespace waitscope::trace
