#include "startup/preload.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <stdexcept>

#include "startup/libraries.h"
#include "support/id.h"
#include "support/words.h"

namespace waitscope::startup {
namespace {

std::vector<std::string> preloaded() {
  const char* list = std::getenv("LD_PRELOAD");
  return split(list == nullptr ? "" : list, ": ");
}

void set_preloaded(const std::vector<std::string>& libraries) {
  std::string list;
  for (const std::string& library : libraries) list += (list.empty() ? "" : ":") + library;
  setenv("LD_PRELOAD", list.c_str(), 1);
}

// Whoever can write there chooses code that the program runs.
bool make_private_directory(const std::string& path) {
  mkdir(path.c_str(), S_IRWXU);
  struct stat status{};
  return lstat(path.c_str(), &status) == 0 && S_ISDIR(status.st_mode) &&
         status.st_uid == geteuid() && (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

}  // namespace

std::string preloadable_directory(const std::string& directory) {
  if (directory.find_first_of(" :$") == std::string::npos) return directory;
  const std::string links = "/tmp/waitscope-links-" + std::to_string(geteuid());
  std::string link = links + "/" + std::to_string(id_of(directory));
  if (make_private_directory(links) &&
      (symlink(directory.c_str(), link.c_str()) == 0 || errno == EEXIST)) {
    return link;
  }
  throw std::runtime_error("LD_PRELOAD cannot hold the name \"" + directory + "\", and " + links +
                           " is not a private directory to link it from; install Waitscope under "
                           "a name with no space, colon or dollar sign");
}

void preload(const std::string& library) {
  std::vector<std::string> libraries = preloaded();
  std::erase(libraries, library);
  libraries.insert(libraries.begin(), library);
  set_preloaded(libraries);
}

void preload_tool(const std::string& library) {
  // A program's ITT calls go to the library that this names.
  const char* collector = std::getenv("INTEL_LIBITTNOTIFY64");
  if (collector == nullptr || is_tool_library(collector)) {
    setenv("INTEL_LIBITTNOTIFY64", library.c_str(), 1);
  }
  std::vector<std::string> libraries = preloaded();
  const auto other = std::ranges::find_if(libraries, is_tool_library);
  if (other == libraries.end()) return preload(library);
  *other = library;
  set_preloaded(libraries);
}

bool is_in_preload(const std::string& library) {
  return std::ranges::count(preloaded(), library) > 0;
}

}  // namespace waitscope::startup
