#pragma once

#include <string>

#include "reports/analysis/analysis.h"

namespace waitscope::cli {

// Analyses a run directory or a profile file, naming the addresses that have no name yet. What it
// throws has a message for the user.
analysis::Analysis load_analysis(const std::string& path);

// report.html, with sources embedded as the environment's options say.
std::string page_of(const analysis::Analysis& analysis);

// Writes to a path that the user named: a file, which appears only when whole, a device or pipe,
// or "-" for standard output.
void write_output(const std::string& path, std::string_view bytes);

}  // namespace waitscope::cli
