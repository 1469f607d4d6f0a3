#pragma once

#include <array>

#include "aggregator/record/checked_memory.h"
#include "aggregator/record/modules.h"
#include "aggregator/record/unwind_rule.h"

namespace waitscope::record {

struct KnownCode {
  UnwindRule rule;
  const Module* module;
  bool stays_loaded;

  // Another library at the same address is another Module, so nothing ever goes stale.
  bool holds(std::uintptr_t address) const {
    return rule.begin <= address && address < rule.end &&
           (stays_loaded || module == find_module(address));
  }
};

// What a thread's earlier walks of its stack have learnt. A sample finds the caches cold, so each
// table that it need not read and each system call that it need not make counts. All zeros is
// empty.
class WalkMemory {
 public:
  // An interrupted instruction is seldom seen twice, but the loop that it lies in is.
  const KnownCode& innermost_code_at(std::uintptr_t address);
  const KnownCode& calling_code_at(std::uintptr_t address);

  void note_stack(std::uintptr_t begin, std::uintptr_t end);
  CheckedMemory stack_above(std::uintptr_t stack_pointer) const;

 private:
  const void* stack_owner_ = nullptr;  // A later thread may take over these records.
  std::uintptr_t stack_begin_ = 0;
  std::uintptr_t stack_end_ = 0;
  std::size_t innermost_count_ = 0;
  std::array<KnownCode, 16> innermost_{};
  std::array<KnownCode, 128> calling_{};
};

}  // namespace waitscope::record
