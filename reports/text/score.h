#pragma once

#include <string>
#include <vector>

#include "reports/analysis/score_table.h"

namespace waitscope::text {

// The three lines with which scorep-score begins, and a blank one.
std::string trace_size_text(const analysis::ScoreTable& table);

// The table of scorep-score, with a blank line before `regions`.
std::string score_text(const std::vector<analysis::ScoreRow>& types,
                       const std::vector<analysis::ScoreRow>& regions = {});

// A filter file that excludes the regions that are worth it.
std::string filter_text(const analysis::ScoreTable& table);

}  // namespace waitscope::text
