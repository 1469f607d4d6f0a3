#include "aggregator/record/stack_walker.h"

#include <utility>

namespace waitscope::record {

StackWalker::StackWalker(const Registers& innermost, WalkMemory& earlier)
    : registers_(innermost),
      earlier_(earlier),
      memory_(earlier.stack_above(innermost.values[kStackPointer])),
      innermost_stack_pointer_(innermost.values[kStackPointer]) {
  move_to(innermost.instruction, earlier.innermost_code_at(innermost.instruction));
}

void StackWalker::move_to(std::uintptr_t address, const KnownCode& code) {
  frame_ = {address, registers_.values[kStackPointer], registers_.values[kFrameRegister],
            code.module};
  rule_ = code.rule;
}

void StackWalker::vouch_for_stack() {
  if (!changed_stacks_) earlier_.note_stack(innermost_stack_pointer_, frame_.stack_pointer);
}

inline std::uintptr_t StackWalker::evaluate(ValueRule rule, std::uintptr_t frame_address) {
  if (rule.base >= kRegisterCount && rule.base != ValueRule::kFrameAddress) return 0;
  const std::uintptr_t base =
      rule.base == ValueRule::kFrameAddress ? frame_address : registers_.values[rule.base];
  std::uintptr_t value = base + rule.offset;
  return base != 0 && (!rule.is_loaded || memory_.read(value, value)) ? value : 0;
}

bool StackWalker::step_out() {
  if (!rule_.is_known) return false;
  is_at_thread_base_ = rule_.followed[0].base == ValueRule::kUndefined;
  const std::uintptr_t frame_address = evaluate(rule_.frame_address, 0);
  // Only a signal handler may have a stack that lies above its caller's.
  if (is_at_thread_base_ || (frame_address < frame_.stack_pointer && !rule_.is_signal_frame)) {
    return false;
  }
  std::array<std::uintptr_t, kFollowedRegisters.size()> followed;
  for (std::size_t i = 0; i < followed.size(); ++i) {
    followed[i] = evaluate(rule_.followed[i], frame_address);
  }
  const std::uintptr_t return_address = without_signature(followed[0]);
  const bool leads_to_itself =
      frame_address == frame_.stack_pointer && return_address == registers_.instruction;
  if (return_address == 0 || leads_to_itself) return false;
  if (std::exchange(is_at_innermost_, false)) registers_ = {};
  registers_.instruction = return_address;
  registers_.values[kStackPointer] = frame_address;
  for (std::size_t i = 0; i < followed.size(); ++i) {
    registers_.values[kFollowedRegisters[i]] = followed[i];
  }
  changed_stacks_ |= rule_.is_signal_frame;
  const std::uintptr_t address = return_address - (rule_.is_signal_frame ? 0 : 1);
  move_to(address, earlier_.calling_code_at(address));
  return rule_.is_known || follows_call(return_address);
}

// Tells a caller that has no unwind table from the rubbish to which a wrong table leads.
bool StackWalker::follows_call(std::uintptr_t return_address) {
#if defined(__aarch64__)
  std::uint32_t code = 0;
  return memory_.read(return_address - 4, code) &&
         ((code & 0xfc000000) == 0x94000000 || (code & 0xfffffc1f) == 0xd63f0000);
#else
  std::array<std::uint8_t, 8> code{};
  if (!memory_.read(return_address - code.size(), code)) return false;
  for (const std::size_t length : {2, 3, 4, 6, 7}) {
    if (code[8 - length] == 0xff && (code[9 - length] & 0x38) == 0x10) return true;
  }
  return code[3] == 0xe8;
#endif
}

}  // namespace waitscope::record
