#pragma once

#include <otf2/OTF2_Definitions.h>

#include "reports/trace/read/archive_parts.h"

namespace waitscope::trace {

// Sets a region's kind from what its tool called it, and gives OpenMP's constructs our names.
Shown classify(RegionDefinition& region, OTF2_RegionRole role, OTF2_Paradigm paradigm,
               const Definitions& definitions);

}  // namespace waitscope::trace
