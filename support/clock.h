#pragma once

#include <cstdint>

#include "support/relaxed.h"

namespace waitscope {

using Ticks = std::uint64_t;

namespace clock {

// Set where the cycle counter is not invariant, and once the measurement has ever been paused.
inline constinit Relaxed<bool> needs_slow_read;

// 1, or 0 in a pause: what a hot path that reads no clock adds to a count.
inline constinit Relaxed<std::uint64_t> count_step{1};

Ticks read_slowly();

[[gnu::always_inline]] inline Ticks read_cycle_counter() {
#if defined(__aarch64__)
  Ticks ticks;
  asm volatile("mrs %0, cntvct_el0" : "=r"(ticks));
  return ticks;
#else
  return __builtin_ia32_rdtsc();
#endif
}

// The measurement's time, the same on all threads of a process. It stands still during a pause, so
// a pause drops out of every open region with no work per thread. Safe in a signal handler.
[[gnu::always_inline]] inline Ticks now() {
  if (needs_slow_read.get()) [[unlikely]] {
    return read_slowly();
  }
  return read_cycle_counter();
}

// Cores may disagree by a few ticks, which must not become a huge unsigned duration.
constexpr Ticks elapsed(Ticks from, Ticks to) { return to > from ? to - from : 0; }

// Picks the clock and begins to calibrate it. Call it once, before any reading.
void start(bool may_use_cycle_counter = true);

// Like now(), but running on through pauses.
Ticks wall();

void set_paused(bool paused);
bool paused();
// Not paused, and quick to tell. Counts stand still in a pause, as times do.
[[gnu::always_inline]] inline bool is_running() {
  return __builtin_expect(!needs_slow_read.get(), 1) || !paused();
}
// Told of each change, on the thread that made it. Add them only while the tool starts.
void add_pause_listener(void (*listener)(bool paused));

// Calibrated against the system's clock over the whole time since start().
double nanoseconds_per_tick();

std::uint64_t monotonic_ns();
std::uint64_t unix_ns();

}  // namespace clock
}  // namespace waitscope
