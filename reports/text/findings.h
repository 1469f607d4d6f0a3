#pragma once

#include <string>

#include "reports/analysis/analysis.h"
#include "reports/analysis/diagnosis/finding.h"

namespace waitscope::text {

// "Save about 4.1 s (31%).", what is wrong and what to do, as one paragraph.
std::string finding_headline(const analysis::Analysis& analysis, const analysis::Finding& finding);

// The findings with their evidence, the late ranks and the tool's overhead, under headings.
std::string findings_text(const analysis::Analysis& analysis);

}  // namespace waitscope::text
