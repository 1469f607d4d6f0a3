#include "runtime/helper_thread.h"

#include <cerrno>
#include <csignal>

namespace waitscope::runtime {

bool start_helper_thread(pthread_t& thread, void* (*routine)(void*), void* argument) noexcept {
  sigset_t every_signal;
  sigfillset(&every_signal);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setsigmask_np(&attributes, &every_signal);
  const bool has_started = pthread_create(&thread, &attributes, routine, argument) == 0;
  pthread_attr_destroy(&attributes);
  return has_started;
}

bool sleep_until(sem_t& wake_up, std::uint64_t monotonic_ns) noexcept {
  const timespec until{static_cast<time_t>(monotonic_ns / 1'000'000'000),
                       static_cast<long>(monotonic_ns % 1'000'000'000)};
  while (sem_clockwait(&wake_up, CLOCK_MONOTONIC, &until) != 0) {
    if (errno != EINTR) return true;
  }
  return false;
}

}  // namespace waitscope::runtime
