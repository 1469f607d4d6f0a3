#pragma once

// The page's script and styles, which the build makes from page/src.
namespace waitscope::html {

extern const char kScript[];
extern const char kStyles[];

}  // namespace waitscope::html
