#include "support/clock.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <ctime>

#if defined(__x86_64__)
#include <cpuid.h>
#endif

namespace waitscope::clock {
namespace {

struct Reading {
  Ticks ticks;
  std::uint64_t ns;
};

constinit bool uses_cycle_counter = true;
constinit Reading first_reading{};

// One word, so that a reader needs no lock: while paused, the flag and the time at which the clock
// stands; otherwise the length of all earlier pauses.
constexpr Ticks kPausedFlag = Ticks{1} << 63;
constinit std::atomic<Ticks> pause_state{0};
constinit std::array<void (*)(bool paused), 2> pause_listeners{};

std::uint64_t read_ns(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return time.tv_sec * std::uint64_t{1'000'000'000} + time.tv_nsec;
}

bool cycle_counter_is_invariant() {
#if defined(__x86_64__)
  unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;
  return __get_cpuid(0x80000007, &eax, &ebx, &ecx, &edx) != 0 && (edx & (1U << 8)) != 0;
#else
  return true;
#endif
}

// Keeps the tightest of a few tries, since any one of them may be interrupted.
Reading read_both_clocks() {
  Reading best{};
  Ticks best_gap = ~Ticks{0};
  for (int attempt = 0; attempt < 4; ++attempt) {
    const Ticks before = wall();
    const std::uint64_t ns = monotonic_ns();
    const Ticks gap = wall() - before;
    if (gap < best_gap) best = {before + gap / 2, ns};
    best_gap = std::min(gap, best_gap);
  }
  return best;
}

}  // namespace

void start(bool may_use_cycle_counter) {
  uses_cycle_counter = may_use_cycle_counter && cycle_counter_is_invariant();
  needs_slow_read.set(!uses_cycle_counter);
  first_reading = read_both_clocks();
}

Ticks wall() { return uses_cycle_counter ? read_cycle_counter() : monotonic_ns(); }

Ticks read_slowly() {
  const Ticks state = pause_state.load(std::memory_order_relaxed);
  return (state & kPausedFlag) != 0 ? state & ~kPausedFlag : wall() - state;
}

void set_paused(bool paused) {
  Ticks state = pause_state.load();
  while (((state & kPausedFlag) != 0) != paused) {
    needs_slow_read.set(true);
    const Ticks next = paused ? (wall() - state) | kPausedFlag : wall() - (state & ~kPausedFlag);
    if (!pause_state.compare_exchange_weak(state, next)) continue;
    count_step.set(paused ? 0 : 1);
    for (const auto listener : pause_listeners) {
      if (listener != nullptr) listener(paused);
    }
    return;
  }
}

void add_pause_listener(void (*listener)(bool paused)) {
  pause_listeners.at(pause_listeners[0] == nullptr ? 0 : 1) = listener;
}

bool paused() { return (pause_state.load(std::memory_order_relaxed) & kPausedFlag) != 0; }

double nanoseconds_per_tick() {
  if (!uses_cycle_counter) return 1;
  const Reading last = read_both_clocks();
  return static_cast<double>(last.ns - first_reading.ns) /
         static_cast<double>(last.ticks - first_reading.ticks);
}

std::uint64_t monotonic_ns() { return read_ns(CLOCK_MONOTONIC); }
std::uint64_t unix_ns() { return read_ns(CLOCK_REALTIME); }

}  // namespace waitscope::clock
