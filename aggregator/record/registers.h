#pragma once

#include <array>
#include <cstdint>

namespace waitscope::record {

// Registers go by their DWARF numbers. Compilers find frames through the stack pointer and at most
// two other registers, so only those are followed from a frame to its caller.
#if defined(__aarch64__)
inline constexpr std::uint8_t kRegisterCount = 32, kStackPointer = 31, kReturnAddress = 30,
                              kFrameRegister = 29, kBaseRegister = 19;
#else
inline constexpr std::uint8_t kRegisterCount = 17, kStackPointer = 7, kReturnAddress = 16,
                              kFrameRegister = 6, kBaseRegister = 3;
#endif
inline constexpr std::array kFollowedRegisters = {kReturnAddress, kFrameRegister, kBaseRegister};

// On aarch64, the upper bits of a saved return address may authenticate it.
constexpr std::uintptr_t without_signature(std::uintptr_t return_address) {
#if defined(__aarch64__)
  return_address &= (std::uintptr_t{1} << 48) - 1;
#endif
  return return_address;
}

struct Registers {
  // From the ucontext_t of a signal handler.
  static Registers of_interrupted(const void* context);

  [[gnu::always_inline]] static Registers here() {
    Registers now{};
    auto& values = now.values;
#if defined(__aarch64__)
    asm volatile("str x29, %1\n str x19, %2\n str x30, %3\n mov %4, sp\n adr %0, ."
                 : "=&r"(now.instruction), "=m"(values[kFrameRegister]),
                   "=m"(values[kBaseRegister]), "=m"(values[kReturnAddress]),
                   "=&r"(values[kStackPointer]));
#else
    asm volatile("mov %%rbp, %1\n mov %%rbx, %2\n mov %%rsp, %3\n lea 0(%%rip), %0"
                 : "=&a"(now.instruction), "=m"(values[kFrameRegister]),
                   "=m"(values[kBaseRegister]), "=m"(values[kStackPointer]));
#endif
    return now;
  }

  std::uintptr_t instruction;
  std::array<std::uintptr_t, kRegisterCount> values;  // 0 where unknown.
};

}  // namespace waitscope::record
