#pragma once

#include <map>
#include <vector>

#include "reports/analysis/rank_data.h"

namespace waitscope::analysis {

// One rank's time accounts, each with an entry for every thread of RankData::threads. Capacity
// that no team uses is shared among the OpenMP workers.
struct RankAccounts {
  RankAccounts(const RankData& rank, const Catalog& catalog, const Analysis& analysis);

  std::uint32_t thread_count = 0;
  std::vector<TimeAccount> whole;
  std::map<Index, std::vector<TimeAccount>> user_regions;
};

}  // namespace waitscope::analysis
