#pragma once

#include <string>

#include "reports/trace/import/run_files.h"

namespace waitscope::cli {

// A part of a trace, as the user typed it. What is empty is not limited.
struct PartRequest {
  std::string from;
  std::string to;
  std::string ranks;

  bool is_whole() const { return from.empty() && to.empty() && ranks.empty(); }
};

// Streams a trace to `output` for Perfetto, and warns once it is more than a browser can open.
void export_trace(const trace::RunFiles& files, const PartRequest& request,
                  const std::string& output);

}  // namespace waitscope::cli
