#pragma once

#include <map>

#include "aggregator/profile/trace_rows.h"
#include "reports/analysis/diagnosis/tally.h"
#include "reports/analysis/rank_data.h"

namespace waitscope::analysis {

// Says which functions the critical path ran between two events. The samples that led up to the
// same call are the best guess, and of those the ones whose thread was then held least.
class StretchNamer {
 public:
  StretchNamer(const profile::Tables& shared, const std::vector<profile::StretchRow>& stretches,
               Catalog& catalog);

  void turn_to(const RankData& rank);
  // Weights by path; empty if the thread has no samples in the node.
  Tally mix_of(const profile::CriticalRow& row) const;

 private:
  using Key = std::pair<Id, Id>;

  Catalog& catalog_;
  std::map<Key, Id> next_waits_;   // By node and next node.
  std::map<Key, Tally> lead_ups_;  // By node and next wait.
  std::map<Id, Tally> all_lead_ups_;
  std::map<std::pair<std::uint32_t, Id>, Tally> own_;  // By thread and node.
};

}  // namespace waitscope::analysis
