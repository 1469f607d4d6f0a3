#pragma once

#include <cstdint>

#include "support/clock.h"

namespace waitscope::ompt {

// Set once, when the runtime starts the tool and before any event.
struct Constants {
  static constexpr int kScaleShift = 12;

  std::uint64_t scaled_nanoseconds_per_tick;
  Ticks short_gap;        // A thread that finds a task, or tries again, this soon did nothing else.
  Ticks uncontended;      // The longest that it takes to get a free lock.
  Ticks arrival_spacing;  // Arrivals at a barrier closer than this count as one.
  std::uintptr_t runtime_begin;
  std::uintptr_t runtime_size;
};

inline constinit Constants constants{};

// The runtime gives no address, or one of its own, for taskloops and after some tail calls.
[[gnu::always_inline]] inline bool is_in_program(const void* address) {
  return address != nullptr &&
         reinterpret_cast<std::uintptr_t>(address) - constants.runtime_begin >=
             constants.runtime_size;
}

}  // namespace waitscope::ompt
