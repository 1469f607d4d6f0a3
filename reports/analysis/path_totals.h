#pragma once

#include <vector>

#include "reports/analysis/analysis.h"

namespace waitscope::analysis {

// Sums the lanes into the figures of Analysis::paths, and from those makes the hotspots.
class PathTotals {
 public:
  explicit PathTotals(Analysis& analysis) : analysis_(analysis) {}

  void add(std::uint32_t rank, const std::vector<Lane>& lanes);
  void finish();  // Once the groups are made.

 private:
  void add_functions();
  void add_modules_and_lines();

  Analysis& analysis_;
  std::vector<SpreadMeter> spreads_;  // By function.
  std::vector<double> rank_self_s_;
};

}  // namespace waitscope::analysis
