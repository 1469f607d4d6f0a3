#pragma once

#include "reports/export/json_writer.h"
#include "reports/html/shown_paths.h"

namespace waitscope::html {

// Writes the field "groups": what the page adds up for the selected ranks and threads.
void write_groups(exports::JsonWriter& json, const analysis::Analysis& analysis,
                  const ShownPaths& shown);

}  // namespace waitscope::html
