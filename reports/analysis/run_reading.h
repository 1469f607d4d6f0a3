#pragma once

#include "reports/analysis/analysis.h"

namespace waitscope::analysis {

// What the shared tables say about the run. Throws if the ranks do not fit them.
RunFacts read_run_facts(const profile::Profile& profile);

}  // namespace waitscope::analysis
