#include "probes/sampler/thread_timer.h"

#include <sys/syscall.h>
#include <unistd.h>

#include <ctime>

#include "probes/sampler/sample_signal.h"
#include "support/clock.h"
#include "support/id.h"

namespace waitscope::sampler {
namespace {

timespec as_timespec(std::uint64_t ns) {
  return {static_cast<time_t>(ns / 1'000'000'000), static_cast<long>(ns % 1'000'000'000)};
}

// The resolution of the coarse clock is the kernel's tick.
std::uint64_t tick_ns() {
  timespec tick{};
  clock_getres(CLOCK_MONOTONIC_COARSE, &tick);
  return tick.tv_nsec;
}

// A thread that lives for a part of a period must be sampled with just that chance. The tick at
// which the kernel notices the expiry adds a delay that is random already.
std::uint64_t first_expiry_ns(std::uint64_t period_ns) {
  const std::uint64_t spread = period_ns > tick_ns() ? period_ns - tick_ns() : 0;
  return 10'000 + combine(clock::wall(), gettid()) % (spread + 1);
}

}  // namespace

// The system calls are made directly, as they give a plain number that other threads can use.
bool ThreadTimer::start(std::uint64_t period_ns) {
  sigevent event{};
  event.sigev_notify = SIGEV_THREAD_ID;
  event.sigev_signo = sample_signal();
  event.sigev_value.sival_ptr = this;
  event._sigev_un._tid = gettid();
  int id = -1;
  if (syscall(SYS_timer_create, CLOCK_THREAD_CPUTIME_ID, &event, &id) != 0) return false;
  id_.set(id);
  stack_.lend();
  unblock_signal();
  const itimerspec times{as_timespec(period_ns), as_timespec(first_expiry_ns(period_ns))};
  return syscall(SYS_timer_settime, id, 0, &times, nullptr) == 0;
}

void ThreadTimer::end() {
  const int id = id_.get();
  id_.set(-1);
  if (id >= 0) syscall(SYS_timer_delete, id);
  stack_.take_back();
}

void ThreadTimer::disarm() const {
  const itimerspec never{};
  syscall(SYS_timer_settime, id_.get(), 0, &never, nullptr);
}

}  // namespace waitscope::sampler
