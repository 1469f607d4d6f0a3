#pragma once

#include <string_view>

// WAITSCOPE_FILTER, as the running program meets it. Call these in a ToolScope.
namespace waitscope::user {

void load_filter();

bool is_region_excluded(std::string_view name) noexcept;
bool is_function_excluded(const void* function) noexcept;

}  // namespace waitscope::user
