#pragma once

#include <csignal>

// The signal that brings the samples, and how it is kept out of the program's way.
namespace waitscope::sampler {

// Says whether the signal was a sample. Any other goes on to the program's own handler.
using SampleHandler = bool (*)(const siginfo_t&, const void* context);

// False if the signal is taken and cannot be shared.
bool claim_signal(SampleHandler handler);
// In its place, for samples on an event. The handler stays PAPI's.
void adopt_signal_of_papi();
int sample_signal();

// The program may have replaced the handler unseen, by a system call or because the library came by
// dlopen.
bool is_signal_still_ours();

// Programs often start their threads with every signal blocked.
void unblock_signal();

}  // namespace waitscope::sampler
