#pragma once

#include "reports/analysis/analysis.h"

namespace waitscope::analysis {

// Adds the notices that only the whole analysis can give, and the verdict.
void conclude(Analysis& analysis);

}  // namespace waitscope::analysis
