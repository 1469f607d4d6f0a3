#pragma once

#include <map>
#include <string>
#include <vector>

#include "reports/analysis/rank_data.h"

namespace waitscope::analysis {

// Gathers where and when the threads ran into Analysis::placement.
class PlacementTotals {
 public:
  explicit PlacementTotals(Analysis& analysis) : analysis_(analysis) {}

  void add(const RankData& data, const Rank& rank);
  void finish();

 private:
  void add_concurrency(const RankData& data);

  Analysis& analysis_;
  std::vector<std::map<std::string, std::uint32_t>> threads_by_cores_;  // For each host.
};

}  // namespace waitscope::analysis
