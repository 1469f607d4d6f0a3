#include "papi_metrics/library/library.h"

#include <dlfcn.h>
#include <fmt/core.h>
#include <pthread.h>
#include <unistd.h>

#include <clocale>
#include <cstdlib>
#include <stdexcept>

#include "papi_metrics/library/private_copy.h"
#include "support/system/kernel_files.h"

namespace waitscope::papi {
namespace {

long paranoia() {
  return std::strtol(read_kernel_file("/proc/sys/kernel/perf_event_paranoid").c_str(), nullptr, 10);
}

}  // namespace

Library::Library() : copy_(open_private_copy()) {
#define WAITSCOPE_LOAD(name)                                            \
  name = reinterpret_cast<decltype(name)>(dlsym(copy_, "PAPI_" #name)); \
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

// The copy may have a libc of its own, which sets up its character tables only for threads that it
// starts.
void Library::prepare_thread() const {
  const auto use = reinterpret_cast<decltype(&uselocale)>(dlsym(copy_, "uselocale"));
  use(use(nullptr));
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
