#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace waitscope {

// A file of /proc. Empty if this kernel lacks it, or its process is gone or is someone else's.
std::string read_kernel_file(const std::string& path);

std::optional<std::uint64_t> number_after(const std::string& text, std::string_view label);

}  // namespace waitscope
