#pragma once

#include <string>
#include <vector>

#include "aggregator/profile/definition_rows.h"
#include "reports/analysis/code.h"

namespace waitscope::analysis {

enum class RegionType : std::uint8_t { kMpi, kOmp, kIo, kPthread, kCom, kUsr };

constexpr const char* type_name(RegionType type) {
  constexpr const char* kNames[] = {"MPI", "OMP", "IO", "PTHREAD", "COM", "USR"};
  return kNames[static_cast<int>(type)];
}

// A further figure that a source keeps for its regions, such as a histogram's bucket.
struct Detail {
  std::string metric;
  std::uint32_t index = 0;
  profile::Unit unit = profile::Unit::kCount;
  std::uint64_t value = 0;
};

struct NamedValue {
  std::string name;
  double value = 0;
};

// A region on the threads with one number, summed over the ranks.
struct ThreadShare {
  std::uint64_t visits = 0;
  double time_s = 0;
  double nested_wait_s = 0;
  std::vector<double> counters;  // As in Analysis::counters, or none.
};

// One region at one source site, over all its paths and all threads that were in it. Unlike the
// time account, it includes start-up.
struct Region {
  profile::RegionKind kind = profile::RegionKind::kUser;
  RegionType type = RegionType::kUsr;
  std::string name;
  Place site;

  std::uint64_t visits = 0;
  double time_s = 0;  // With nested regions; recursion counts once.
  double self_s = 0;
  double wait_s = 0;         // Part of self_s.
  double nested_wait_s = 0;  // Part of time_s: its own waiting and that of nested regions.
  double overhead_s = 0;     // Part of self_s: the OpenMP runtime's own work.
  double shortest_visit_s = 0;
  double longest_visit_s = 0;
  std::uint64_t bytes_sent = 0;
  std::uint64_t bytes_received = 0;
  std::uint32_t ranks = 0;  // That entered it.
  Spread time_by_rank;
  Spread wait_by_rank;
  std::vector<ThreadShare> threads;  // Of OpenMP regions, and of all with counters.
  std::vector<Detail> details;       // By metric, then index.
  std::vector<NamedValue> counters;  // With nested regions.
  std::vector<NamedValue> derived;   // From the counters, such as "ipc".

  bool was_entered() const { return visits > 0 || time_s > 0; }
  // MPI_Init, which is no part of the wall time, or an MPI_Finalize at which nobody waited.
  bool is_startup() const { return kind == profile::RegionKind::kMpiLifecycle && wait_s == 0; }
  // Its own time that was not computing.
  double cost_s() const {
    return profile::activity_of(kind) == profile::Activity::kCompute ? wait_s + overhead_s : self_s;
  }
  ThreadShare& share_of(std::uint32_t thread);  // The last one also holds all past it.
  // Empty if the region has no such detail.
  std::optional<std::uint64_t> detail_sum(std::string_view metric) const;
};

}  // namespace waitscope::analysis
