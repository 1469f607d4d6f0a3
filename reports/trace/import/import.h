#pragma once

#include <string>

#include "aggregator/profile/profile.h"
#include "reports/trace/read/definitions.h"

namespace waitscope::trace {

// The profile of a run that left only an OTF2 trace, of any tool, with the exact figures of its
// replay. Its names are final. What it throws has a message for the user.
profile::Profile import_trace(const std::string& anchor_path);

[[noreturn]] void throw_unusable(const std::string& anchor_path, const TraceError& error);

}  // namespace waitscope::trace
