#pragma once

#include "aggregator/record/checked_memory.h"
#include "aggregator/record/walk_memory.h"

namespace waitscope::record {

struct StackFrame {
  std::uintptr_t address;         // Inside the instruction that is calling, or was interrupted.
  std::uintptr_t stack_pointer;   // As it is at that instruction.
  std::uintptr_t frame_register;  // Likewise; it may or may not serve as a frame pointer.
  const Module* module;
};

// Steps from a frame to its callers. It is not libgcc's unwinder because that one reads wherever a
// wrong table points, as those of hand-written BLAS kernels do, and takes a lock once a JIT has
// registered frames. Safe in a signal handler.
class StackWalker {
 public:
  StackWalker(const Registers& innermost, WalkMemory& earlier);

  const StackFrame& frame() const { return frame_; }
  // False at the thread's base, and where the caller cannot be found.
  bool step_out();
  bool is_at_thread_base() const { return is_at_thread_base_; }
  // For a walk that ended where it should: later ones need not check the stack that it covered.
  void vouch_for_stack();

 private:
  std::uintptr_t evaluate(ValueRule rule, std::uintptr_t frame_address);
  void move_to(std::uintptr_t address, const KnownCode& code);
  bool follows_call(std::uintptr_t return_address);

  Registers registers_;
  WalkMemory& earlier_;
  CheckedMemory memory_;
  StackFrame frame_{};
  UnwindRule rule_;
  const std::uintptr_t innermost_stack_pointer_;
  bool is_at_innermost_ = true;  // Only there are all registers known.
  bool changed_stacks_ = false;
  bool is_at_thread_base_ = false;
};

}  // namespace waitscope::record
