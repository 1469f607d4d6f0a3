#pragma once

#include <array>
#include <cstdint>

#include "aggregator/record/registers.h"

namespace waitscope::record {

// A value is `base` plus `offset`, or the word at that address.
struct ValueRule {
  // Bases besides the registers.
  enum : std::uint8_t { kFrameAddress = 253, kUnsupported = 254, kUndefined = 255 };

  std::int32_t offset;
  std::uint8_t base;
  bool is_loaded;
};

// How to get from the registers at an instruction to those of the function's caller.
struct UnwindRule {
  std::uintptr_t begin;  // It holds for these addresses.
  std::uintptr_t end;
  ValueRule frame_address;  // The caller's stack pointer.
  std::array<ValueRule, kFollowedRegisters.size()> followed;
  bool is_signal_frame;
  bool is_known;
};

// Safe in a signal handler, whatever the tables hold.
UnwindRule find_unwind_rule(std::uintptr_t address);

}  // namespace waitscope::record
