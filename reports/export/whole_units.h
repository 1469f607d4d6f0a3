#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace waitscope::exports {

// Seconds as a whole number of smaller units, within the range of a signed integer.
inline std::uint64_t whole_units(double seconds, double units_per_second) {
  return std::llround(std::clamp(seconds * units_per_second, 0.0, 9e18));
}

}  // namespace waitscope::exports
