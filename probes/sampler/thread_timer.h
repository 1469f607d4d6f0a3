#pragma once

#include <cstdint>

#include "probes/sampler/signal_stack.h"
#include "support/relaxed.h"

namespace waitscope::sampler {

// A timer on one thread's processor time, and a stack for its signal handler. The kernel looks at
// such a timer on the way back to the program, so its signal never interrupts a system call.
class ThreadTimer {
 public:
  // These two are for the thread itself. False if the kernel has no timer to give.
  bool start(std::uint64_t period_ns);
  void end();

  // Any thread may call this.
  void disarm() const;

 private:
  Relaxed<int> id_{-1};
  SignalStack stack_;
};

}  // namespace waitscope::sampler
