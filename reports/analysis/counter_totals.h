#pragma once

#include <unordered_map>
#include <vector>

#include "reports/analysis/rank_data.h"

namespace waitscope::analysis {

// Sums PAPI's counts for the job, each region, each region's threads and each lane.
class CounterTotals {
 public:
  CounterTotals(const profile::Tables& shared, const Catalog& catalog, Analysis& analysis);

  void add(const RankData& rank, std::vector<Lane>& lanes);
  void finish();

 private:
  struct Count {
    double events = 0;
    double time_s = 0;  // In which they were counted.
    bool is_counted = false;
  };

  void add_event(const ThreadData& thread, Index event, const std::vector<double>& self_counts);
  void name(const std::vector<Count>& counts, std::vector<NamedValue>& counters,
            std::vector<NamedValue>& derived) const;

  const Catalog& catalog_;
  Analysis& analysis_;
  std::unordered_map<Id, Index> events_;
  std::vector<Count> job_;
  std::vector<std::vector<Count>> regions_;
};

}  // namespace waitscope::analysis
