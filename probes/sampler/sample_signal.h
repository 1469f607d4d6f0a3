#pragma once

#include <csignal>

// The signal that brings the samples, and how it is kept out of the program's way.
namespace waitscope::sampler {

// Not SIGPROF, which programs and other profilers use. This one is ignored by default, so it is
// harmless after exec or a reset of all handlers, and debuggers pass it on in silence.
inline constexpr int kSignal = SIGURG;

// `on_eviction` is called just before the program installs a handler of its own. False if the
// signal has one already.
bool claim_signal(void (*handler)(int, siginfo_t*, void*), void (*on_eviction)());

// The program may have replaced the handler unseen, by a system call or because the library came by
// dlopen.
bool is_signal_handled_by(void (*handler)(int, siginfo_t*, void*));

// Programs often start their threads with every signal blocked.
void unblock_signal();

}  // namespace waitscope::sampler
