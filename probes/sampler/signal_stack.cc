#include "probes/sampler/signal_stack.h"

#include <sys/mman.h>

#include <csignal>

#include "aggregator/record/arena.h"
#include "support/interpose.h"

namespace waitscope::sampler {
namespace {

// Far more than a sample needs, since the program's SA_ONSTACK handlers will run on it too.
constexpr std::size_t kSignalStackBytes = 1 << 20;

}  // namespace

void SignalStack::lend() {
  stack_t stack{};
  sigaltstack(nullptr, &stack);
  if ((stack.ss_flags & SS_DISABLE) == 0) return;
  memory_ = record::map_pages(kSignalStackBytes);
  stack = {.ss_sp = memory_, .ss_size = kSignalStackBytes};
  if (memory_ != nullptr) sigaltstack(&stack, nullptr);
}

void SignalStack::take_back() {
  stack_t stack{};
  if (memory_ == nullptr || sigaltstack(nullptr, &stack) != 0) return;
  const stack_t none{.ss_flags = SS_DISABLE};
  if (stack.ss_sp == memory_ && sigaltstack(&none, nullptr) != 0) return;
  munmap(memory_, kSignalStackBytes);
  memory_ = nullptr;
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
