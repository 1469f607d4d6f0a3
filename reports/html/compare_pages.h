#pragma once

#include <string>
#include <string_view>

#include "reports/html/document.h"

// Self-contained pages that show the JSON of `waitscope diff` and `waitscope scaling`.
namespace waitscope::html {

inline std::string diff_page(std::string_view json) { return document("diff", json); }
inline std::string scaling_page(std::string_view json) { return document("scaling", json); }

}  // namespace waitscope::html
