#pragma once

#include <cstdint>
#include <string>

#include "reports/analysis/analysis.h"

namespace waitscope::text {

// Where the ranks of a run that has not ended were last seen. Empty for a complete run.
std::string whereabouts_section(const analysis::Analysis& analysis);

// One screen on a job that is running or hung.
std::string top_screen(const analysis::Analysis& analysis, std::uint64_t now_unix_ns);

}  // namespace waitscope::text
