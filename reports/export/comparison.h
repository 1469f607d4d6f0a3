#pragma once

#include <string>

#include "reports/analysis/compare/diff.h"
#include "reports/analysis/compare/scaling.h"

namespace waitscope::exports {

std::string diff_json(const analysis::Diff& diff);
std::string scaling_json(const analysis::Scaling& scaling);

}  // namespace waitscope::exports
