#pragma once

#include "reports/analysis/analysis.h"
#include "reports/export/json_writer.h"
#include "reports/html/source_policy.h"

namespace waitscope::html {

// Writes the field "sources": the hot and waiting lines, with a few lines around each, or why a
// file gave none. It is null if the policy embeds nothing.
void write_sources(exports::JsonWriter& json, const analysis::Analysis& analysis,
                   const SourcePolicy& policy);

}  // namespace waitscope::html
