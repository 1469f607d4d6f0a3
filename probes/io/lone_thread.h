#pragma once

#include <dlfcn.h>

#include "runtime/snapshots.h"

// putc and getc take no lock until a process has a second thread, and are several times slower from
// then on. The tool's helper would bring that on a serial program, so the probes keep the shortcut.
namespace waitscope::probes::io {

// glibc's own count, which it keeps for debuggers. It has the threads that libc starts itself, too.
inline constinit const unsigned* thread_count = nullptr;

inline void find_thread_count() {
  thread_count = static_cast<const unsigned*>(dlsym(RTLD_DEFAULT, "__nptl_nthreads"));
  if (thread_count == nullptr) dlerror();
}

// In this order: a helper that is there after the count was there for it.
[[gnu::always_inline]] inline bool is_alone_with_helper() {
  return thread_count != nullptr && __atomic_load_n(thread_count, __ATOMIC_ACQUIRE) == 2 &&
         runtime::snapshots_are_running;
}

}  // namespace waitscope::probes::io
