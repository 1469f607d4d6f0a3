#include "aggregator/record/walk_memory.h"

#include <algorithm>

namespace waitscope::record {
namespace {

KnownCode learn(std::uintptr_t address) {
  const Module* module = find_module(address);
  const ModuleRole role = module == nullptr ? ModuleRole::kLibrary : module->role;
  return {find_unwind_rule(address), module,
          role == ModuleRole::kProgram || role == ModuleRole::kSystem || role == ModuleRole::kTool};
}

}  // namespace

const KnownCode& WalkMemory::innermost_code_at(std::uintptr_t address) {
  for (const KnownCode& code : innermost_) {
    if (code.holds(address)) return code;
  }
  return innermost_[innermost_count_++ % innermost_.size()] = learn(address);
}

const KnownCode& WalkMemory::calling_code_at(std::uintptr_t address) {
  KnownCode& code = calling_[(address * 0x9e3779b97f4a7c15 >> 40) % calling_.size()];
  if (!code.holds(address)) code = learn(address);
  return code;
}

void WalkMemory::note_stack(std::uintptr_t begin, std::uintptr_t end) {
  const bool is_same_stack =
      stack_owner_ == __builtin_thread_pointer() && begin <= stack_end_ && stack_begin_ <= end;
  stack_owner_ = __builtin_thread_pointer();
  stack_begin_ = is_same_stack ? std::min(begin, stack_begin_) : begin;
  stack_end_ = is_same_stack ? std::max(end, stack_end_) : end;
}

CheckedMemory WalkMemory::stack_above(std::uintptr_t stack_pointer) const {
  const bool is_on_it = stack_owner_ == __builtin_thread_pointer() &&
                        stack_begin_ <= stack_pointer && stack_pointer < stack_end_;
  return is_on_it ? CheckedMemory(stack_pointer, stack_end_) : CheckedMemory();
}

}  // namespace waitscope::record
