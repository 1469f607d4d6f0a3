#pragma once

#include <vector>

#include "reports/analysis/rank_data.h"

namespace waitscope::analysis {

// Spreads each thread's own bins over the job's, which are `bin_s` wide. `lanes` has one lane for
// each of the rank's threads.
void add_timelines(const RankData& rank, double bin_s, std::vector<Lane>& lanes);

}  // namespace waitscope::analysis
