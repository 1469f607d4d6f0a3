#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "support/clock.h"

// All that is kept of a task, in the word that the runtime sets aside for tools. So a task needs no
// memory, and may move between threads.
namespace waitscope::ompt::task_word {

inline constexpr std::uint64_t kSite = (std::uint64_t{1} << 48) - 1;
inline constexpr std::uint64_t kIsReady = kSite + 1;  // Explicit, and running on no thread.
inline constexpr std::uint64_t kHasStarted = kIsReady << 1;
inline constexpr std::uint64_t kIsInternal = kIsReady << 2;  // It only splits up a taskloop.

// The rest holds the time of an untied task's earlier pieces, as a small floating-point number.
inline constexpr int kTimeShift = 51;
inline constexpr int kMantissaBits = 8;
inline constexpr int kMostExponent = 31;

inline const void* site(std::uint64_t word) { return reinterpret_cast<const void*>(word & kSite); }

constexpr Ticks earlier_time(std::uint64_t word) {
  const std::uint64_t bits = word >> kTimeShift;
  return (bits & ((1 << kMantissaBits) - 1)) << (bits >> kMantissaBits);
}

constexpr std::uint64_t with_earlier_time(std::uint64_t word, Ticks time) {
  time = std::min(time, (Ticks{1} << (kMantissaBits + kMostExponent)) - 1);
  const std::uint64_t exponent = std::bit_width(time >> kMantissaBits);
  return (word & ((std::uint64_t{1} << kTimeShift) - 1)) |
         (exponent << kMantissaBits | time >> exponent) << kTimeShift;
}

static_assert(earlier_time(with_earlier_time(kSite, 200)) == 200);
static_assert(earlier_time(with_earlier_time(kSite, Ticks{129} << 30)) == Ticks{129} << 30);

}  // namespace waitscope::ompt::task_word
