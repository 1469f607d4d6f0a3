#pragma once

#include <bit>
#include <cmath>

#include "support/clock.h"
#include "support/id.h"

namespace waitscope::trace {

// Turns one rank's wall ticks into nanoseconds on rank 0's clock.
struct ClockLine {
  Ticks origin = 0;
  std::uint64_t origin_ns = 0;
  std::uint64_t slope_bits = 0;  // Nanoseconds a tick: a double, in a form that a table can hold.

  std::uint64_t at(Ticks wall) const {
    const auto ticks = static_cast<double>(static_cast<std::int64_t>(wall - origin));
    return origin_ns + static_cast<std::int64_t>(ticks * std::bit_cast<double>(slope_bits));
  }

  Id id() const { return combine(combine(origin, origin_ns), slope_bits); }
};

}  // namespace waitscope::trace
