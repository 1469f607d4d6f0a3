#pragma once

#include "support/symbols/elf_file.h"
#include "support/symbols/symbols.h"

namespace waitscope::symbols {

// The files that belong to the very build that ran. Either may be null.
struct ModuleFiles {
  ModuleFiles(const ModuleIdentity& module, std::span<const std::string> search_path);

  std::unique_ptr<ElfFile> binary;
  std::unique_ptr<ElfFile> separate_debug;
  Availability availability = Availability::kMissing;
};

}  // namespace waitscope::symbols
