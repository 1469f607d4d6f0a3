#pragma once

#include <string>
#include <vector>

#include "papi_metrics/library/selection.h"

namespace waitscope::papi {

// The events for WAITSCOPE_METRICS that count here. One warning names the rest.
Selection select_metrics(const Library& papi, const std::vector<std::string>& words);

}  // namespace waitscope::papi
