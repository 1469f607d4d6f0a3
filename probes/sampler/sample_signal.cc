#include "probes/sampler/sample_signal.h"

#include <ucontext.h>

#include <array>
#include <atomic>

#include "aggregator/record/tool_scope.h"
#include "support/interpose.h"

namespace waitscope::sampler {
namespace {

using Action = struct sigaction;

constinit Relaxed<int> claimed_signal;   // 0 for none.
constinit Relaxed<int> sampling_signal;  // That one, or PAPI's.
constinit SampleHandler sample_handler = nullptr;

// What the program has asked for; PETSc and Go handle SIGURG. A handler may be reading one entry
// while the next is written.
constinit std::array<Action, 8> program_actions{};
constinit std::atomic<unsigned> actions_made{0};
constinit std::atomic<const Action*> program_action{program_actions.data()};

bool is_claimed(int number) { return number != 0 && number == claimed_signal.get(); }
bool has_handler(const Action& action) {
  return action.sa_handler != SIG_DFL && action.sa_handler != SIG_IGN;
}

void on_signal(int number, siginfo_t* info, void* context);

// Returns the program's previous action.
Action set_program_action(int number, const Action& wanted) {
  Action ours{};
  ours.sa_sigaction = on_signal;
  // Samples interrupt no system call, so restarting is the program's choice.
  ours.sa_flags =
      SA_SIGINFO | SA_ONSTACK | (has_handler(wanted) ? wanted.sa_flags & SA_RESTART : SA_RESTART);
  // Another handler of the program must not run inside ours, from which it might jump away.
  sigfillset(&ours.sa_mask);
  Action& stored = program_actions[++actions_made % program_actions.size()] = wanted;
  const Action previous = *program_action.exchange(&stored);
  WAITSCOPE_NEXT(sigaction)(number, &ours, nullptr);
  return previous;
}

void on_signal(int number, siginfo_t* info, void* context) {
  if (sample_handler(*info, context)) return;
  const Action action = *program_action.load();
  if (!has_handler(action)) return;
  if ((action.sa_flags & SA_RESETHAND) != 0) set_program_action(number, {});
  sigset_t mask;
  sigorset(&mask, &static_cast<ucontext_t*>(context)->uc_sigmask, &action.sa_mask);
  if ((action.sa_flags & SA_NODEFER) == 0) sigaddset(&mask, number);
  WAITSCOPE_NEXT(pthread_sigmask)(SIG_SETMASK, &mask, nullptr);
  if ((action.sa_flags & SA_SIGINFO) != 0) return action.sa_sigaction(number, info, context);
  action.sa_handler(number);
}

sighandler_t set_program_handler(int number, sighandler_t handler, unsigned flags) {
  Action action{};
  action.sa_handler = handler;
  action.sa_flags = static_cast<int>(flags);
  return set_program_action(number, action).sa_handler;
}

// Nothing sends SIGSTKFLT, so a set that has it was filled, and does not mean ours in particular.
bool blocks_signal_in_passing(const sigset_t& set) {
  return sigismember(&set, sample_signal()) == 1 && sigismember(&set, SIGSTKFLT) == 1;
}

// A blocked signal would lose the thread's samples, and stay pending until it ended a sigwait or
// interrupted a ppoll.
int change_mask(decltype(&sigprocmask) next, int how, const sigset_t* set, sigset_t* old_set) {
  if (set == nullptr || how == SIG_UNBLOCK || sample_signal() == 0 ||
      record::thread_binding.is_in_tool || !blocks_signal_in_passing(*set)) {
    return next(how, set, old_set);
  }
  sigset_t all_but_ours = *set;
  sigdelset(&all_but_ours, sample_signal());
  return next(how, &all_but_ours, old_set);
}

}  // namespace

// Not SIGPROF, which programs and other profilers use. SIGURG is ignored by default, so it is
// harmless after exec, and debuggers pass it on in silence. It can be shared only where we see the
// program's requests; elsewhere a signal that has no meaning is safer.
bool claim_signal(SampleHandler handler) {
  const bool can_share = stands_in_front_of_libc();
  const int number = can_share ? SIGURG : SIGRTMAX - 5;
  Action earlier{};
  WAITSCOPE_NEXT(sigaction)(number, nullptr, &earlier);
  if (has_handler(earlier) && !can_share) return false;
  sample_handler = handler;
  set_program_action(number, earlier);
  claimed_signal.set(number);
  sampling_signal.set(number);
  return true;
}

void adopt_signal_of_papi() { sampling_signal.set(SIGRTMIN + 2); }

int sample_signal() { return sampling_signal.get(); }

bool is_signal_still_ours() {
  Action action{};
  WAITSCOPE_NEXT(sigaction)(sample_signal(), nullptr, &action);
  return action.sa_sigaction == on_signal;
}

void unblock_signal() {
  sigset_t set;
  WAITSCOPE_NEXT(pthread_sigmask)(SIG_BLOCK, nullptr, &set);
  if (!blocks_signal_in_passing(set)) return;
  sigdelset(&set, sample_signal());
  WAITSCOPE_NEXT(pthread_sigmask)(SIG_SETMASK, &set, nullptr);
}

}  // namespace waitscope::sampler

using namespace waitscope::sampler;

WAITSCOPE_EXPORT int sigaction(int number, const struct sigaction* action,
                               struct sigaction* old_action) noexcept {
  if (!is_claimed(number)) return WAITSCOPE_NEXT(sigaction)(number, action, old_action);
  const Action previous =
      action == nullptr ? *program_action.load() : set_program_action(number, *action);
  if (old_action != nullptr) *old_action = previous;
  return 0;
}

WAITSCOPE_EXPORT sighandler_t signal(int number, sighandler_t handler) noexcept {
  return is_claimed(number) ? set_program_handler(number, handler, SA_RESTART)
                            : WAITSCOPE_NEXT(signal)(number, handler);
}

// What signal() is in a program built with -std=c11 and the like.
WAITSCOPE_INTERPOSE(sighandler_t, __sysv_signal, (int number, sighandler_t handler)) {
  return is_claimed(number) ? set_program_handler(number, handler, SA_RESETHAND | SA_NODEFER)
                            : WAITSCOPE_INTERPOSED(__sysv_signal)(number, handler);
}

WAITSCOPE_EXPORT int sigprocmask(int how, const sigset_t* set, sigset_t* old_set) noexcept {
  return change_mask(WAITSCOPE_NEXT(sigprocmask), how, set, old_set);
}

WAITSCOPE_EXPORT int pthread_sigmask(int how, const sigset_t* set, sigset_t* old_set) noexcept {
  return change_mask(WAITSCOPE_NEXT(pthread_sigmask), how, set, old_set);
}
