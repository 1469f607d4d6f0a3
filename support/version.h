#pragma once

namespace waitscope {

inline constexpr const char* kVersion = "0.1.0";

}  // namespace waitscope
