#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "support/id.h"

// Shares out each thread's event counts among its nodes, by reading them at every region's edges.
namespace waitscope::record {

class Capture;
class Thread;

inline constexpr std::size_t kMostCounters = 32;
using Counts = std::array<std::int64_t, kMostCounters>;

// One thread's running counters. Calls on it never overlap.
class CounterSet {
 public:
  virtual ~CounterSet() = default;
  virtual bool counts(std::size_t counter) const = 0;
  // Updates the totals that it can read. Other threads call it too, at a pause or a capture.
  virtual void read(Counts& totals) = 0;
};

// Once, while the tool starts. `events` must live for ever.
void start_counters(std::span<const Id> events);

// Both on the thread itself. `set` starts from 0, and is not used after end_counting.
void begin_counting(Thread& thread, CounterSet& set);
void end_counting(Thread& thread);

void add_counts(Capture& capture);

}  // namespace waitscope::record
