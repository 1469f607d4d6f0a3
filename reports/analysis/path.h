#pragma once

#include "reports/analysis/figure.h"
#include "reports/analysis/time_account.h"

namespace waitscope::analysis {

enum class PathKind : std::uint8_t {
  kRoot,      // Its self time is compute that no sample placed.
  kFunction,  // Seen on a stack; with a region too if it is instrumented.
  kRegion,
  kOffProcessor,  // The parent's compute time that was spent asleep or pushed aside.
  kRuntime,  // Time in MPI, OpenMP or the tool outside their regions; `function` is only a label.
};

// A node of the one call tree, which joins the exact paths of regions and the sampled ones. It
// holds all threads' time but that of idle OpenMP workers, start-up included.
struct Path {
  Index parent = kNone;  // Comes before its children; path 0 is the root.
  std::uint32_t depth = 0;
  PathKind kind = PathKind::kRoot;
  Index function = kNone;  // For a region, the function that holds its site.
  Index region = kNone;
  Index user_region = kNone;  // If this path is one.
  // Of its self time. The wait in an MPI call is kMpiWait, and in a critical section kLock.
  TimeClass time_class = TimeClass::kCompute;

  std::uint64_t visits = 0;  // Only counted where there is a region.
  double time_s = 0;         // The self times of its subtree.
  double self_s = 0;
  double wait_s = 0;  // Part of self_s.
};

}  // namespace waitscope::analysis
