#include "probes/sampler/thread_timer.h"

#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <ctime>

#include "aggregator/record/arena.h"
#include "probes/sampler/sample_signal.h"
#include "support/clock.h"
#include "support/id.h"
#include "support/interpose.h"

namespace waitscope::sampler {
namespace {

// Far more than a sample needs, since the program's SA_ONSTACK handlers will run on it too.
constexpr std::size_t kSignalStackBytes = 1 << 20;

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
  lend_signal_stack();
  unblock_signal();
  const itimerspec times{as_timespec(period_ns), as_timespec(first_expiry_ns(period_ns))};
  return syscall(SYS_timer_settime, id, 0, &times, nullptr) == 0;
}

void ThreadTimer::end() {
  const int id = id_.get();
  id_.set(-1);
  if (id >= 0) syscall(SYS_timer_delete, id);
  take_back_signal_stack();
}

void ThreadTimer::disarm() const {
  const itimerspec never{};
  syscall(SYS_timer_settime, id_.get(), 0, &never, nullptr);
}

// The kernel alone pushes up to 11 KB for a signal, for which a small stack may have no room.
void ThreadTimer::lend_signal_stack() {
  stack_t stack{};
  sigaltstack(nullptr, &stack);
  if ((stack.ss_flags & SS_DISABLE) == 0) return;
  signal_stack_ = record::map_pages(kSignalStackBytes);
  stack = {.ss_sp = signal_stack_, .ss_size = kSignalStackBytes};
  if (signal_stack_ != nullptr) sigaltstack(&stack, nullptr);
}

void ThreadTimer::take_back_signal_stack() {
  stack_t stack{};
  if (signal_stack_ == nullptr || sigaltstack(nullptr, &stack) != 0) return;
  const stack_t none{.ss_flags = SS_DISABLE};
  if (stack.ss_sp == signal_stack_ && sigaltstack(&none, nullptr) != 0) return;
  munmap(signal_stack_, kSignalStackBytes);
  signal_stack_ = nullptr;
}

}  // namespace waitscope::sampler

// A few kilobytes, as SIGSTKSZ used to be, hold neither a sample nor the end of a run that a
// handler's exit() brings. The lent stack serves the program's handlers as well, so it stays.
WAITSCOPE_EXPORT int sigaltstack(const stack_t* stack, stack_t* old_stack) noexcept {
  const auto next = WAITSCOPE_NEXT(sigaltstack);
  stack_t current{};
  const bool keeps_lent = stack != nullptr && stack->ss_flags == 0 && stack->ss_size < (16 << 10) &&
                          next(nullptr, &current) == 0 && current.ss_flags == 0 &&
                          current.ss_size == waitscope::sampler::kSignalStackBytes;
  return next(keeps_lent ? nullptr : stack, old_stack);
}
