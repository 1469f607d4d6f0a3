#pragma once

#include <string>
#include <vector>

#include "aggregator/profile/tables.h"

namespace waitscope::analysis {

// Adds SymbolRows for the frames of a profile's shared tables that have none yet, and notices that
// say how to get the names that are still missing. Names that are there already stay, so it may be
// called again later, with debug files in `search_path`. A frame with no row has no known name.
void add_missing_names(profile::Tables& shared, const std::vector<std::string>& search_path);

}  // namespace waitscope::analysis
