#pragma once

#include <array>

#include "aggregator/record/checked_memory.h"
#include "aggregator/record/modules.h"
#include "aggregator/record/unwind_rule.h"

namespace waitscope::record {

struct StackFrame {
  std::uintptr_t address;         // Inside the instruction that is calling, or was interrupted.
  std::uintptr_t stack_pointer;   // As it is at that instruction.
  std::uintptr_t frame_register;  // Likewise; it may or may not serve as a frame pointer.
  const Module* module;
};

// The rules of recent call sites. All zeros is an empty one.
class RuleCache {
 public:
  const UnwindRule& rule_at(const StackFrame& frame);

 private:
  // Another library at the same address is another Module, so no entry ever goes stale.
  struct Entry {
    std::uintptr_t address;
    const Module* module;
    UnwindRule rule;
  };

  std::array<Entry, 256> entries_{};
};

// Steps from a frame to its callers. It is not libgcc's unwinder because that one reads wherever a
// wrong table points, as those of hand-written BLAS kernels do, and takes a lock once a JIT has
// registered frames. Safe in a signal handler.
class StackWalker {
 public:
  StackWalker(const Registers& innermost, RuleCache& cache);

  const StackFrame& frame() const { return frame_; }
  // False at the thread's base, and where the caller cannot be found.
  bool step_out();
  bool is_at_thread_base() const { return is_at_thread_base_; }

 private:
  std::uintptr_t evaluate(ValueRule rule, std::uintptr_t frame_address);
  void move_to(std::uintptr_t address);
  bool follows_call(std::uintptr_t return_address);

  Registers registers_;
  RuleCache& cache_;
  CheckedMemory memory_;
  StackFrame frame_{};
  UnwindRule rule_;
  bool is_at_thread_base_ = false;
};

}  // namespace waitscope::record
