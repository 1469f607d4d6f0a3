#pragma once

#include <vector>

#include "reports/analysis/code.h"

namespace waitscope::analysis {

inline constexpr const char* kOffProcessorName = "[off the processor]";

struct Call {
  Index function = kNone;
  double time_s = 0;  // Compute in the callee, and below it, on this caller's behalf.
};

// A function's compute time. Waiting, spinning, I/O and time off the processor are in none.
struct Hotspot {
  Index function = kNone;
  double self_s = 0;
  double total_s = 0;  // With its callees; recursion counts once.
  Spread self_by_rank;
  std::vector<Call> callers;  // Each largest first.
  std::vector<Call> callees;
};

struct ModuleTime {
  Index module = kNone;
  double self_s = 0;
};

struct LineTime {
  Place place;
  double self_s = 0;
};

// Each list has the largest self time first.
struct Hotspots {
  std::uint64_t samples = 0;
  std::uint64_t cut_samples = 0;
  double compute_s = 0;  // The functions' self times and the two below.
  double off_processor_s = 0;
  double unplaced_s = 0;  // Compute on threads that gave no sample outside their regions.
  std::vector<Hotspot> functions;
  std::vector<ModuleTime> modules;
  std::vector<LineTime> lines;
};

}  // namespace waitscope::analysis
