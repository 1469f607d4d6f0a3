#pragma once

namespace waitscope {

inline constexpr const char* kVersion = "0.2.0";

}  // namespace waitscope
