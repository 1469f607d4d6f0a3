#pragma once

#include <string>
#include <vector>

#include "reports/analysis/figure.h"
#include "reports/analysis/time_account.h"

// What only a trace can tell. Times on the critical path are wall time.
namespace waitscope::analysis {

// Self time on the critical path.
struct CriticalShare {
  Index index = kNone;
  double time_s = 0;
  // How far that is above the mean of the job's threads: what sharing it out evenly would save.
  double imbalance_s = 0;
  double with_nested_s = 0;  // Only of a region.
};

// The same, under a name for the reader.
struct CriticalPart {
  std::string name;         // A function or a region.
  Index path = kNone;       // The one that has most of it.
  Index region = kNone;     // If it is one.
  Index before = kNone;     // For compute that no sample named: the region that it leads up to.
  bool is_sampled = false;  // Samples shared the exact time out among functions.
  double time_s = 0;
  double imbalance_s = 0;
};

// In the time of the timeline.
struct CriticalSegment {
  std::uint32_t rank = 0;
  std::uint32_t thread = 0;
  double from_s = 0;
  double to_s = 0;
};

// The chain of work, with no waiting in it, that sets the run's length. Lists have the largest
// first, and each adds up to length_s.
struct CriticalPath {
  double length_s = 0;
  TimeAccount time;
  std::vector<CriticalPart> parts;
  std::vector<CriticalShare> regions;  // By Analysis::regions; region 0 is all code outside them.
  std::vector<CriticalShare> paths;    // By Analysis::paths.
  std::vector<CriticalShare> ranks;    // By rank number.
  std::vector<CriticalSegment> segments;  // In order of time, with no gaps; a few thousand at most.
};

struct PatternTotal {
  const char* key = "";  // As in the JSON: "late_sender".
  const char* label = "";
  std::uint64_t waits = 0;
  double wait_s = 0;  // Of the threads that waited.
};

// With these, every wait in the Analysis is exact.
struct TraceFigures {
  std::uint64_t events = 0;
  std::uint64_t messages = 0;
  std::uint64_t collectives = 0;
  double flush_s = 0;
  // In calls whose other side the trace does not show. Their waiting is still an estimate.
  double unpaired_s = 0;
  std::vector<PatternTotal> patterns;  // By profile::WaitPattern, and then MPI_Finalize.
  CriticalPath critical_path;
};

}  // namespace waitscope::analysis
