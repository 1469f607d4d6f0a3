#pragma once

#include <string>

#include "reports/analysis/analysis.h"

namespace waitscope::cli {

// Analyses a run directory, a profile file or an OTF2 trace, naming the addresses that have no name
// yet. What it throws has a message for the user.
analysis::Analysis load_analysis(const std::string& path);

}  // namespace waitscope::cli
