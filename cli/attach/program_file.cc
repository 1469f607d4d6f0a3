#include "cli/attach/program_file.h"

#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <filesystem>

#include "cli/attach/linkage.h"
#include "support/words.h"

namespace waitscope::cli {
namespace {

bool gains_privileges(const std::string& path) {
  struct stat file{};
  if (stat(path.c_str(), &file) != 0) return false;
  return ((file.st_mode & S_ISUID) != 0 && file.st_uid != getuid()) ||
         ((file.st_mode & S_ISGID) != 0 && file.st_gid != getgid()) ||
         (getuid() != 0 && getxattr(path.c_str(), "security.capability", nullptr, 0) > 0);
}

}  // namespace

std::string find_program(const std::string& word) {
  const auto is_program = [](const std::string& path) {
    return access(path.c_str(), X_OK) == 0 && std::filesystem::is_regular_file(path);
  };
  if (word.find('/') != std::string::npos) return is_program(word) ? word : "";
  const char* search_path = std::getenv("PATH");
  for (const std::string& directory : split(search_path == nullptr ? "" : search_path, ":")) {
    if (is_program(directory + "/" + word)) return directory + "/" + word;
  }
  return "";
}

std::string obstacle_to_preloading(const std::string& path) {
  const auto file = symbols::ElfFile::open(path);
  if (file == nullptr) return "";
  if (gelf_getclass(file->elf()) != ELFCLASS64)
    return "it is a 32-bit program. Build it for 64 bits";
  // The loader itself names no loader, but has a soname.
  if (loader_of(*file).empty() && soname_of(*file).empty()) {
    return "it is linked statically. Link it without -static";
  }
  if (gains_privileges(path)) {
    return "it is setuid or setgid or has capabilities, so the loader preloads nothing. Run a "
           "plain copy of it";
  }
  return "";
}

std::string library_directory() {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path() / "lib";
}

}  // namespace waitscope::cli
