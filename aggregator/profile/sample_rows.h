#pragma once

#include "aggregator/profile/row.h"

namespace waitscope::profile {

// Whose code was running. The numbers are stored.
enum class SamplePlace : std::uint8_t {
  kProgram = 0,  // The program or a library of its own. Only these samples make hotspots.
  kMpi = 1,
  kOpenMp = 2,   // Also where OpenMP is not measured, as when libgomp's threads spin.
  kWaiting = 3,  // Inside a call that is measured as I/O or as a wait for another thread.
  kTool = 4,
};

// In each rank's own tables. Samples see processor time only, so a node's self time less the weight
// of its samples was spent off the processor.
struct SampleRow {
  std::uint32_t thread;
  Id node;  // The innermost open region.
  // The innermost frame outside the runtimes. Like a NodeRow's, its stack stands alone and begins
  // at kThreadBase, kOpenMpBody or kCut. 0 if there is none, and wherever the node is no computing.
  Id frame;
  SamplePlace place;
  bool is_startup;  // Taken before the account began.
  std::uint64_t count;
  std::uint64_t weight;  // Nanoseconds of processor time, or counts of the SamplingRow's event.
  WAITSCOPE_TABLE(SampleRow, "samples", KEY(thread), KEY(node), KEY(frame), KEY(place),
                  KEY(is_startup), SUM(count), SUM(weight));
};

// In the shared tables.
struct SamplingRow {
  std::string event;     // Empty for the timer.
  std::uint64_t period;  // In the unit of the weights.
  WAITSCOPE_TABLE(SamplingRow, "sampling", LEAST(event), FOLLOW(period));
};

// The region of an instrumented function's visits once it has proved too short to time. Its nodes
// stand under the root, and its time stays with its callers.
inline constexpr const char* kUntimedFunction = "untimed function";

}  // namespace waitscope::profile
