#pragma once

#include <string>

#include "aggregator/profile/profile.h"

namespace waitscope::cli {

// Makes a trace of the event files that the ranks have written, and adds its exact figures to the
// profile, which has its names. What goes wrong becomes a warning there.
void finish_trace(const std::string& run_directory, profile::Profile& profile);

}  // namespace waitscope::cli
