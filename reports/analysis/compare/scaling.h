#pragma once

#include <optional>

#include "reports/analysis/compare/digest.h"

namespace waitscope::analysis {

enum class ScalingMode { kStrong, kWeak };

// Every figure is relative to the smallest run.
struct ScaledRun {
  Digest digest;
  double speedup = 1;  // In weak scaling, of the rate at which work is done.
  double ideal = 1;
  double efficiency = 1;
  double compute_scaling = 1;  // Under 1 where the same work takes more compute time.
};

// A function or a call whose time does not fall as it should.
struct Limiter {
  Digest::SiteName site;  // Its type is "function", or that of a region.
  std::string file;
  std::uint32_t line = 0;
  std::vector<double> seconds;  // Of wall time, in each run.
  double lost_s = 0;            // In the largest run, beyond perfect scaling.
};

struct Scaling {
  ScalingMode mode = ScalingMode::kStrong;
  std::string verdict;
  std::vector<std::string> notices;
  std::vector<ScaledRun> runs;    // By rising threads.
  std::vector<Limiter> limiters;  // Largest loss first.
};

// With no mode given, it is weak scaling if the compute time grows about as the threads do. Throws
// a std::runtime_error that says why, if the runs cannot be compared.
Scaling scale(std::vector<Digest> runs, std::optional<ScalingMode> mode);

}  // namespace waitscope::analysis
