#pragma once

#include <string>
#include <string_view>

namespace waitscope::html {

// The whole HTML file. `kind` tells the page's script what `json` holds.
std::string document(std::string_view kind, std::string_view json);

}  // namespace waitscope::html
