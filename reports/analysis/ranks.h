#pragma once

#include <array>
#include <vector>

#include "aggregator/profile/rank_rows.h"
#include "aggregator/profile/region_kind.h"
#include "reports/analysis/code.h"
#include "reports/analysis/time_account.h"

namespace waitscope::analysis {

struct Rank {
  std::uint32_t rank = 0;
  Index host = kNone;  // In RunFacts::hosts.
  Index group = kNone;
  std::uint32_t threads = 0;
  bool finished = false;
  double wall_s = 0;  // Until it reached MPI_Finalize, or its snapshot was taken.
  double finalize_wait_s = 0;
  std::uint64_t peak_resident_bytes = 0;
  std::uint64_t tool_bytes = 0;
  TimeAccount time;
};

struct PathCell {
  Index path = 0;
  std::uint64_t visits = 0;
  double self_s = 0;
  double wait_s = 0;
  std::uint64_t bytes_sent = 0;
  std::uint64_t bytes_received = 0;
};

// The part of a path's self time that samples found on one line.
struct LineCell {
  Index path = 0;
  Index file = kNone;
  std::uint32_t line = 0;
  double self_s = 0;
};

// Thread-seconds by profile::Activity.
using TimelineBin = std::array<float, profile::kActivityCount>;
inline constexpr std::array<const char*, profile::kActivityCount> kActivityKeys = {
    "compute_s", "mpi_s", "omp_wait_s", "omp_overhead_s", "lock_s", "io_s", "idle_s"};

// The threads with one number in a group of ranks, summed. Lanes add up to the job. Past a limit
// that falls as groups grow in number, the last lane holds all further threads.
struct Lane {
  std::uint32_t thread = 0;
  std::uint32_t last_thread = 0;
  profile::ThreadRole role = profile::ThreadRole::kPrimary;
  TimeAccount time;
  std::vector<TimeAccount> user_regions;  // As in Analysis::user_regions, or fewer.
  std::vector<PathCell> paths;            // Sorted by path.
  std::vector<LineCell> lines;            // Sorted by path, file and line.
  std::vector<TimelineBin> timeline;      // Each Analysis::timeline_bin_s wide.
  std::vector<double> counters;           // As in Analysis::counters, or none.
  double cpu_s = 0;
};

// Up to kMostGroups ranks have a group each. Past that, neighbours share one, and those with the
// most and the least compute stay alone.
inline constexpr std::size_t kMostGroups = 256;

struct RankGroup {
  std::vector<std::uint32_t> ranks;  // Rising.
  bool is_outlier = false;
  std::vector<Lane> lanes;  // By thread.
};

}  // namespace waitscope::analysis
