#pragma once

#include <functional>

#include "reports/analysis/rank_data.h"

namespace waitscope::analysis {

// Gives `use` each rank of the profile in order. While it works on some ranks of a large job,
// another thread unpacks the next ones.
void for_each_rank(const profile::Profile& profile, const Catalog& catalog, double last_arrival_s,
                   const std::function<void(RankData&)>& use);

}  // namespace waitscope::analysis
