#pragma once

#include <algorithm>

#include "reports/analysis/hotspots.h"

namespace waitscope::analysis {

// The functions and, in its place among them, the time off the processor: a row with no function.
inline std::vector<Hotspot> hotspot_rows(const Hotspots& hotspots) {
  std::vector<Hotspot> rows = hotspots.functions;
  const double off_s = hotspots.off_processor_s;
  if (off_s > 0) {
    rows.insert(std::ranges::lower_bound(rows, off_s, std::greater<>(), &Hotspot::self_s),
                {.self_s = off_s, .total_s = off_s});
  }
  return rows;
}

}  // namespace waitscope::analysis
