#pragma once

#include <string_view>

namespace waitscope::user {

// Our implementation of the ITT function of this name, or null.
void* find_itt_call(std::string_view name);

}  // namespace waitscope::user
