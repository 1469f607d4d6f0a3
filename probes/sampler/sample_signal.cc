#include "probes/sampler/sample_signal.h"

#include <atomic>

#include "aggregator/record/tool_scope.h"
#include "support/interpose.h"

namespace waitscope::sampler {
namespace {

// dlsym is not safe in a signal handler, where programs may call these for the first time.
struct NextFunctions {
  decltype(&sigaction) set_action = WAITSCOPE_NEXT(sigaction);
  decltype(&signal) set_handler = WAITSCOPE_NEXT(signal);
  decltype(&sigprocmask) set_process_mask = WAITSCOPE_NEXT(sigprocmask);
  decltype(&pthread_sigmask) set_thread_mask = WAITSCOPE_NEXT(pthread_sigmask);
};

[[gnu::constructor]] void find_next_functions() { NextFunctions(); }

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
    NextFunctions().set_handler(kSignal, SIG_DFL);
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
  NextFunctions().set_action(kSignal, nullptr, &action);
  if (is_handler(action.sa_handler)) return false;
  action.sa_sigaction = handler;
  action.sa_flags = SA_SIGINFO | SA_RESTART | SA_ONSTACK;
  // A handler of the program must not run inside ours, from which it might jump away.
  sigfillset(&action.sa_mask);
  NextFunctions().set_action(kSignal, &action, nullptr);
  evict = on_eviction;
  return true;
}

void unblock_signal() {
  sigset_t set;
  NextFunctions().set_thread_mask(SIG_BLOCK, nullptr, &set);
  if (!blocks_signal_in_passing(set)) return;
  sigdelset(&set, kSignal);
  NextFunctions().set_thread_mask(SIG_SETMASK, &set, nullptr);
}

}  // namespace waitscope::sampler

using waitscope::sampler::absorbs_request;
using waitscope::sampler::change_mask;
using waitscope::sampler::NextFunctions;

WAITSCOPE_EXPORT int sigaction(int number, const struct sigaction* action,
                               struct sigaction* old_action) noexcept {
  if (!absorbs_request(number, action == nullptr ? SIG_DFL : action->sa_handler)) {
    return NextFunctions().set_action(number, action, old_action);
  }
  if (old_action != nullptr) *old_action = {};
  return 0;
}

WAITSCOPE_EXPORT sighandler_t signal(int number, sighandler_t handler) noexcept {
  return absorbs_request(number, handler) ? SIG_DFL : NextFunctions().set_handler(number, handler);
}

WAITSCOPE_EXPORT int sigprocmask(int how, const sigset_t* set, sigset_t* old_set) noexcept {
  return change_mask(NextFunctions().set_process_mask, how, set, old_set);
}

WAITSCOPE_EXPORT int pthread_sigmask(int how, const sigset_t* set, sigset_t* old_set) noexcept {
  return change_mask(NextFunctions().set_thread_mask, how, set, old_set);
}
