#include "papi_metrics/library/private_copy.h"

#include <dlfcn.h>
#include <fmt/core.h>
#include <link.h>
#include <sys/mman.h>

#include <stdexcept>
#include <string>

#include "support/file.h"

namespace waitscope::papi {
namespace {

constexpr const char* kKnownFunction = "PAPI_library_init";

// PAPI's soname changes with each minor release, and the plain name comes only with its headers.
void* open_installed() {
  void* library = dlopen("libpapi.so", RTLD_NOW);
  for (int major = kNewestMajor; major >= kOldestMajor; --major) {
    for (int minor = kMostMinor; minor >= 0 && library == nullptr; --minor) {
      library = dlopen(fmt::format("libpapi.so.{}.{}", major, minor).c_str(), RTLD_NOW);
    }
  }
  return library;
}

// Empty for no function, and for one in the program itself.
std::string library_with(void* function) {
  dl_find_object found;
  return _dl_find_object(function, &found) == 0 ? found.dlfo_link_map->l_name : "";
}

// The loader takes it for another library, and gives the program the original, which came first.
void* open_duplicate(const std::string& path) {
  const Descriptor duplicate(memfd_create("libpapi", MFD_CLOEXEC));
  if (!duplicate || !write_all(duplicate.get(), read_file(path))) return nullptr;
  // The loader remembers this name, so it must not be the one that the program would use.
  return dlopen(fmt::format("/proc/self/fd/./{}", duplicate.get()).c_str(), RTLD_NOW);
}

}  // namespace

void* open_private_copy() {
  void* const of_program = dlsym(RTLD_DEFAULT, kKnownFunction);
  std::string path = library_with(of_program);
  if (void* installed = path.empty() ? open_installed() : nullptr) {
    path = library_with(dlsym(installed, kKnownFunction));
  }
  void* copy = nullptr;
  // A duplicate's references to itself would bind to the PAPI that the program has already.
  if (!path.empty() && of_program == nullptr) copy = open_duplicate(path);
  if (!path.empty() && copy == nullptr) copy = dlmopen(LM_ID_NEWLM, path.c_str(), RTLD_NOW);
  dlerror();
  if (copy != nullptr) return copy;
  throw std::runtime_error(
      "PAPI cannot be loaded; install it, or add the folder of libpapi.so to LD_LIBRARY_PATH.");
}

}  // namespace waitscope::papi
