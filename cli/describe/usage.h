#pragma once

#include <string>

#include "cli/command.h"

namespace waitscope::cli {

// As in "waitscope export [FLAGS] DIR".
std::string usage_of(const CommandDescription& command);
// As in "-o, --output PATH".
std::string usage_of(const ArgumentDescription& argument);

}  // namespace waitscope::cli
