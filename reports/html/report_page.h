#pragma once

#include <string>

#include "reports/analysis/analysis.h"
#include "reports/html/source_policy.h"

namespace waitscope::html {

// The whole of report.html.
std::string report_page(const analysis::Analysis& analysis, const SourcePolicy& sources);

}  // namespace waitscope::html
