#include "papi_metrics/library/library.h"

#include <dlfcn.h>
#include <fmt/core.h>
#include <pthread.h>
#include <unistd.h>

#include <clocale>
#include <cstdlib>
#include <stdexcept>

#include "support/contain.h"
#include "support/file.h"

namespace waitscope::papi {
namespace {

constexpr int kOldestMajor = 5;
constexpr int kNewestMajor = 9;
constexpr int kMostMinor = 7;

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

// PAPI's state is global, and PAPI_shutdown frees it. So beside a program that uses it, the tool
// takes a second copy, in a namespace of its own.
void* open_private_copy() {
  Dl_info found{};
  void* function = dlsym(RTLD_DEFAULT, "PAPI_library_init");
  if (function == nullptr || dladdr(function, &found) == 0) return nullptr;
  return dlmopen(LM_ID_NEWLM, found.dli_fname, RTLD_NOW);
}

long paranoia() {
  std::string level;
  contain("reading perf_event_paranoid",
          [&] { level = read_file("/proc/sys/kernel/perf_event_paranoid"); });
  return std::strtol(level.c_str(), nullptr, 10);
}

}  // namespace

Library::Library() {
  void* library = private_copy_ = open_private_copy();
  if (library == nullptr) library = open_installed();
  if (library == nullptr) {
    dlerror();
    throw std::runtime_error(
        "PAPI cannot be loaded; install it, or add the folder of libpapi.so to LD_LIBRARY_PATH.");
  }
#define WAITSCOPE_LOAD(name)                                              \
  name = reinterpret_cast<decltype(name)>(dlsym(library, "PAPI_" #name)); \
  if (name == nullptr) throw std::runtime_error("This PAPI is too old; it lacks PAPI_" #name ".");
  WAITSCOPE_PAPI_FUNCTIONS(WAITSCOPE_LOAD)
#undef WAITSCOPE_LOAD
  initialise();
}

// PAPI starts only for a caller that names its very release, and has no call that tells it.
void Library::initialise() {
  for (int major = kOldestMajor; major <= kNewestMajor; ++major) {
    for (int minor = 0; minor <= kMostMinor; ++minor) {
      const int release = PAPI_VERSION_NUMBER(major, minor, 0, 0);
      if (library_init(release) != release) continue;
      version = fmt::format("{}.{}", major, minor);
      thread_init(pthread_self);
      multiplex_init();
      return;
    }
  }
  throw std::runtime_error("PAPI does not start; papi_component_avail may tell why.");
}

// A private copy has a libc of its own, which sets up its character tables only for threads that
// it starts.
void Library::prepare_thread() const {
  if (private_copy_ == nullptr) return;
  reinterpret_cast<decltype(&uselocale)>(dlsym(private_copy_, "uselocale"))(LC_GLOBAL_LOCALE);
}

std::string Library::hardware_problem() const {
  if (paranoia() > 2 && geteuid() != 0) {
    return "The kernel forbids counting; it needs the sysctl kernel.perf_event_paranoid=2.";
  }
  // Only this much of the structure is the same in all releases.
  const PAPI_component_info_t* processor = get_component_info(0);
  if (processor != nullptr && processor->disabled != 0) {
    return fmt::format("PAPI {} does not support this processor ({}); a newer PAPI may.", version,
                       processor->disabled_reason);
  }
#if defined(__x86_64__)
  const bool has_counters = access("/sys/bus/event_source/devices/cpu", F_OK) == 0 ||
                            access("/sys/bus/event_source/devices/cpu_core", F_OK) == 0;
  if (!has_counters) return "This machine offers no hardware counters; the set os needs none.";
#endif
  return {};
}

}  // namespace waitscope::papi
