#include <unistd.h>

#include <filesystem>

#include "cli/doctor/checks.h"
#include "support/clock.h"
#include "support/options.h"
#include "support/symbols/module_files.h"

namespace waitscope::cli {

void check_debug_information(const std::string& program, Checks& checks) {
  const std::string path = std::filesystem::canonical(program);
  const auto binary = symbols::ElfFile::open(path);
  const symbols::ModuleFiles files({path, binary->build_id(), clock::unix_ns()},
                                   parse_options(environ).options.search_path);
  if (binary->has_debug_information() ||
      (files.separate_debug != nullptr && files.separate_debug->has_debug_information())) {
    checks.push_back({"Debug info", "present: reports name functions, files and lines"});
    return;
  }
  checks.push_back({"Debug info",
                    binary->section(".symtab") ? "none: reports name functions, but no lines"
                                               : "stripped: reports name only exported functions",
                    "Build with -g, which costs no speed, or point WAITSCOPE_SEARCH_PATH at its "
                    "debug file."});
}

}  // namespace waitscope::cli
