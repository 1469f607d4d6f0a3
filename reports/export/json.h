#pragma once

#include <string>

#include "reports/analysis/analysis.h"

namespace waitscope::exports {

enum class JsonDetail {
  kWhole,
  kBounded,  // Without "ranks", "threads", "paths" and "messages", and with long lists cut.
};

// One object, as docs/json.md describes it.
std::string json_text(const analysis::Analysis& analysis, JsonDetail detail);

}  // namespace waitscope::exports
