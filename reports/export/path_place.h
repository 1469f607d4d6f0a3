#pragma once

#include "reports/analysis/analysis.h"

namespace waitscope::exports {

// A region's site, or where a function begins.
inline analysis::Place place_of(const analysis::Analysis& analysis, const analysis::Path& path) {
  if (path.kind == analysis::PathKind::kRegion) return analysis.regions[path.region].site;
  if (path.function == analysis::kNone) return {};
  const analysis::Function& function = analysis.code.functions[path.function];
  return {path.function, function.file, function.line};
}

}  // namespace waitscope::exports
