#pragma once

#include <unordered_map>
#include <vector>

#include "reports/analysis/rank_data.h"

namespace waitscope::analysis {

// The detail of an instrumented function that says how many of its visits have no time.
inline constexpr const char* kUntimedVisits = "untimed visits";

// Sums each rank's measures and details into Analysis::regions.
class RegionTotals {
 public:
  RegionTotals(const profile::Tables& shared, const Catalog& catalog, Analysis& analysis);

  void add(const RankData& rank);
  void finish();

 private:
  struct Meter {
    SpreadMeter time;
    SpreadMeter wait;
    bool is_in_rank = false;
    double rank_time_s = 0;
    double rank_wait_s = 0;
  };

  void add_thread(const ThreadData& thread);
  void add_detail(const profile::DetailRow& row);

  const Catalog& catalog_;
  Analysis& analysis_;
  std::unordered_map<Id, profile::MetricRow> metrics_;
  std::unordered_map<Id, Index> detail_slots_;
  std::vector<Meter> meters_;
  std::vector<Index> in_rank_;
};

}  // namespace waitscope::analysis
