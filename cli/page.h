#pragma once

#include <string>

#include "reports/analysis/analysis.h"

namespace waitscope::cli {

// report.html, with sources embedded as the environment's options say.
std::string page_of(const analysis::Analysis& analysis);

}  // namespace waitscope::cli
