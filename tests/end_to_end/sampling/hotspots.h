#pragma once

#include <string>

#include "tests/harness/json.h"

namespace waitscope::test {

inline double self_seconds(const Json& report, const std::string& function) {
  return report["hotspots"].where("function", function).sum("self_s");
}

// The hottest one that is a function.
inline Json hottest(const Json& report) {
  const Json first = report["hotspots"][0];
  return first["function"].text() == "[off the processor]" ? report["hotspots"][1] : first;
}

// The frames of the longest-running path that ends in this function, joined by spaces.
inline std::string path_to(const Json& report, const std::string& function) {
  std::string best;
  double most = -1;
  for (const Json& path : report["paths"].items()) {
    const std::vector<Json> frames = path["frames"].items();
    if (frames.empty() || frames.back().text() != function || path["time_s"].number() <= most)
      continue;
    most = path["time_s"].number();
    best.clear();
    for (const Json& frame : frames) best += (best.empty() ? "" : " ") + frame.text();
  }
  return best;
}

}  // namespace waitscope::test
