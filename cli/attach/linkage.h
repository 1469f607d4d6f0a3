#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "support/symbols/elf_file.h"

// What a file asks of the loader.
namespace waitscope::cli {

// Each is empty if the file names none.
std::string loader_of(const symbols::ElfFile& file);
std::string soname_of(const symbols::ElfFile& file);

// The symbols that it takes from the library with this soname, as NAME@VERSION.
std::vector<std::string> imports_of(const symbols::ElfFile& file, std::string_view soname);

}  // namespace waitscope::cli
