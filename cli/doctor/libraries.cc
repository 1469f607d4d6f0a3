#include <array>
#include <cstdio>
#include <cstdlib>
#include <filesystem>

#include "cli/attach/linkage.h"
#include "cli/doctor/checks.h"
#include "support/words.h"

namespace waitscope::cli {

std::vector<Library> libraries_of(const std::string& program) {
  // Our own loader, since the one that the file names could be any program.
  setenv("LOADER", loader_of(*symbols::ElfFile::open("/proc/self/exe")).c_str(), 1);
  setenv("PROGRAM", std::filesystem::canonical(program).c_str(), 1);
  // NOLINTNEXTLINE(bugprone-command-processor)
  FILE* list = popen(R"(LD_TRACE_LOADED_OBJECTS=1 "$LOADER" "$PROGRAM" 2>/dev/null)", "r");
  if (list == nullptr) throw_errno("cannot run the loader");

  std::vector<Library> libraries;
  std::array<char, 8192> buffer;
  while (std::fgets(buffer.data(), buffer.size(), list) != nullptr) {
    const std::string line(trimmed(buffer.data()));
    const std::size_t arrow = line.find(" => ");
    if (arrow == std::string::npos) continue;
    Library library{.soname = line.substr(0, arrow)};
    if (!line.ends_with("not found")) {
      library.path = line.substr(arrow + 4, line.rfind(" (0x") - arrow - 4);
      // A link may give one library the name of another, as conda's libgomp does.
      if (const auto file = symbols::ElfFile::open(library.path)) library.soname = soname_of(*file);
    }
    libraries.push_back(library);
  }
  pclose(list);
  return libraries;
}

}  // namespace waitscope::cli
