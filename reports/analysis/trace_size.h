#pragma once

#include <vector>

#include "reports/analysis/analysis.h"

namespace waitscope::analysis {

// For each of Analysis::regions, the bytes that a visit would add to an OTF2 trace, on average.
std::vector<double> trace_bytes_per_visit(const Analysis& analysis);

}  // namespace waitscope::analysis
