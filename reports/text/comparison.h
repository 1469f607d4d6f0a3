#pragma once

#include <string>

#include "reports/analysis/compare/diff.h"
#include "reports/analysis/compare/scaling.h"

namespace waitscope::text {

std::string diff_text(const analysis::Diff& diff);
std::string scaling_text(const analysis::Scaling& scaling);

}  // namespace waitscope::text
