#pragma once

#include <string>

namespace waitscope::cli {

// The file that a shell would run for this word; empty if there is none.
std::string find_program(const std::string& word);

// Why the loader would not preload the tool into this file, and the remedy; empty if it would.
std::string obstacle_to_preloading(const std::string& path);

// The lib/ beside this command's bin/.
std::string library_directory();

}  // namespace waitscope::cli
