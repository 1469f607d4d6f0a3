#pragma once

#include <string>

#include "reports/analysis/analysis.h"

namespace waitscope::text {

// What the end of a run prints: at most 15 lines. `last_line` says where the report is, if
// anywhere. Bars and colour are for a terminal.
std::string summary(const analysis::Analysis& analysis, const std::string& last_line,
                    bool is_terminal);

}  // namespace waitscope::text
