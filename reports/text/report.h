#pragma once

#include <string>

#include "reports/analysis/analysis.h"

namespace waitscope::text {

// The whole of report.txt.
std::string report(const analysis::Analysis& analysis);

}  // namespace waitscope::text
