#pragma once

#include "reports/analysis/analysis.h"
#include "reports/export/json_writer.h"

namespace waitscope::html {

// Writes the field "trace": the critical path and the kinds of waiting, or null.
void write_trace(exports::JsonWriter& json, const analysis::Analysis& analysis);

}  // namespace waitscope::html
