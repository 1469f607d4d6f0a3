#pragma once

#include <string>

#include "aggregator/profile/profile.h"

namespace waitscope::merge {

// Reads a run directory or a profile file. A directory with no final profile gives the merge of
// its snapshots. Throws an exception whose what() is a message for the user.
profile::Profile load_run(const std::string& path);

}  // namespace waitscope::merge
