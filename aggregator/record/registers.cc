#include "aggregator/record/registers.h"

#include <ucontext.h>

namespace waitscope::record {

Registers Registers::of_interrupted(const void* context) {
  const mcontext_t& machine = static_cast<const ucontext_t*>(context)->uc_mcontext;
  Registers saved{};
#if defined(__aarch64__)
  for (int i = 0; i < kStackPointer; ++i) saved.values[i] = machine.regs[i];
  saved.values[kStackPointer] = machine.sp;
  saved.instruction = machine.pc;
#else
  constexpr std::array kInDwarfOrder = {REG_RAX, REG_RDX, REG_RCX, REG_RBX, REG_RSI, REG_RDI,
                                        REG_RBP, REG_RSP, REG_R8,  REG_R9,  REG_R10, REG_R11,
                                        REG_R12, REG_R13, REG_R14, REG_R15};
  for (std::size_t i = 0; i < kInDwarfOrder.size(); ++i) {
    saved.values[i] = machine.gregs[kInDwarfOrder[i]];
  }
  saved.instruction = machine.gregs[REG_RIP];
#endif
  return saved;
}

}  // namespace waitscope::record
