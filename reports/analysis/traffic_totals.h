#pragma once

#include <unordered_map>

#include "reports/analysis/rank_data.h"

namespace waitscope::analysis {

// Sums the ranks' messages and communicators into Analysis::communication.
class TrafficTotals {
 public:
  TrafficTotals(const profile::Profile& profile, Analysis& analysis)
      : profile_(profile), analysis_(analysis) {}

  void add(const RankData& rank);
  void finish();  // Once the groups are made.

 private:
  // Calls `use` with each pair that this rank's tables are the source of.
  template <typename Use>
  void for_each_pair(std::uint32_t rank, const profile::Tables& tables, Use use) const;
  void sum_groups();

  const profile::Profile& profile_;
  Analysis& analysis_;
  std::unordered_map<Id, Index> communicators_;
};

}  // namespace waitscope::analysis
