#pragma once

#include <string>

namespace waitscope::startup {

// A name for the directory that LD_PRELOAD can hold. The loader splits that variable at spaces and
// colons and expands dollar signs, with no escape, so such a directory gets a link under /tmp.
// Throws if that cannot be made safely.
std::string preloadable_directory(const std::string& directory);

// Puts the library first in LD_PRELOAD.
void preload(const std::string& library);

// Like preload(), but takes the place of another build of the tool if one is there.
void preload_tool(const std::string& library);

bool is_in_preload(const std::string& library);

}  // namespace waitscope::startup
