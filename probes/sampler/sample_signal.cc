#include "probes/sampler/sample_signal.h"

#include <atomic>

#include "aggregator/record/tool_scope.h"
#include "support/interpose.h"

namespace waitscope::sampler {
namespace {

// Null unless the signal is the sampler's.
constinit std::atomic<void (*)()> evict{nullptr};

bool is_handler(sighandler_t handler) { return handler != SIG_DFL && handler != SIG_IGN; }

// Says whether the request must be kept from the kernel. Ignoring the signal is what the sampler's
// handler does already, for any that is no sample.
bool absorbs_request(int number, sighandler_t handler) {
  if (number != kSignal || evict.load() == nullptr) return false;
  if (!is_handler(handler)) return true;
  if (const auto on_eviction = evict.exchange(nullptr)) {
    on_eviction();
    WAITSCOPE_NEXT(signal)(kSignal, SIG_DFL);
  }
  return false;
}

// Nothing sends SIGSTKFLT, so a set that has it was filled, and does not mean ours in particular.
bool blocks_signal_in_passing(const sigset_t& set) {
  return sigismember(&set, kSignal) == 1 && sigismember(&set, SIGSTKFLT) == 1;
}

// A blocked signal would lose the thread's samples, and stay pending until it ended a sigwait or
// interrupted a ppoll.
int change_mask(decltype(&sigprocmask) next, int how, const sigset_t* set, sigset_t* old_set) {
  if (set == nullptr || how == SIG_UNBLOCK || evict.load() == nullptr ||
      record::thread_binding.is_in_tool || !blocks_signal_in_passing(*set)) {
    return next(how, set, old_set);
  }
  sigset_t all_but_ours = *set;
  sigdelset(&all_but_ours, kSignal);
  return next(how, &all_but_ours, old_set);
}

}  // namespace

bool claim_signal(void (*handler)(int, siginfo_t*, void*), void (*on_eviction)()) {
  struct sigaction action{};
  WAITSCOPE_NEXT(sigaction)(kSignal, nullptr, &action);
  if (is_handler(action.sa_handler)) return false;
  action.sa_sigaction = handler;
  action.sa_flags = SA_SIGINFO | SA_RESTART | SA_ONSTACK;
  // A handler of the program must not run inside ours, from which it might jump away.
  sigfillset(&action.sa_mask);
  WAITSCOPE_NEXT(sigaction)(kSignal, &action, nullptr);
  evict = on_eviction;
  return true;
}

bool is_signal_handled_by(void (*handler)(int, siginfo_t*, void*)) {
  struct sigaction action{};
  WAITSCOPE_NEXT(sigaction)(kSignal, nullptr, &action);
  return action.sa_sigaction == handler;
}

void unblock_signal() {
  sigset_t set;
  WAITSCOPE_NEXT(pthread_sigmask)(SIG_BLOCK, nullptr, &set);
  if (!blocks_signal_in_passing(set)) return;
  sigdelset(&set, kSignal);
  WAITSCOPE_NEXT(pthread_sigmask)(SIG_SETMASK, &set, nullptr);
}

}  // namespace waitscope::sampler

using waitscope::sampler::absorbs_request;
using waitscope::sampler::change_mask;

WAITSCOPE_EXPORT int sigaction(int number, const struct sigaction* action,
                               struct sigaction* old_action) noexcept {
  if (!absorbs_request(number, action == nullptr ? SIG_DFL : action->sa_handler)) {
    return WAITSCOPE_NEXT(sigaction)(number, action, old_action);
  }
  if (old_action != nullptr) *old_action = {};
  return 0;
}

WAITSCOPE_EXPORT sighandler_t signal(int number, sighandler_t handler) noexcept {
  return absorbs_request(number, handler) ? SIG_DFL : WAITSCOPE_NEXT(signal)(number, handler);
}

// What signal() is in a program built with -std=c11 and the like.
WAITSCOPE_INTERPOSE(sighandler_t, __sysv_signal, (int number, sighandler_t handler)) {
  return absorbs_request(number, handler) ? SIG_DFL
                                          : WAITSCOPE_INTERPOSED(__sysv_signal)(number, handler);
}

WAITSCOPE_EXPORT int sigprocmask(int how, const sigset_t* set, sigset_t* old_set) noexcept {
  return change_mask(WAITSCOPE_NEXT(sigprocmask), how, set, old_set);
}

WAITSCOPE_EXPORT int pthread_sigmask(int how, const sigset_t* set, sigset_t* old_set) noexcept {
  return change_mask(WAITSCOPE_NEXT(pthread_sigmask), how, set, old_set);
}
