#pragma once

#include <vector>

#include "aggregator/record/thread.h"

namespace waitscope::record {

struct NodeReading {
  Node* node;
  std::uint64_t visits;
  Ticks self;
  Ticks least;
  Ticks most;
};

// A thread's figures as if its open visits had ended at `now`, read while it may be running.
struct ThreadReading {
  ThreadReading(const Thread& thread, Ticks now);

  std::vector<Visit> open_visits;  // The root's first.
  std::vector<NodeReading> nodes;
  ActivityTicks closed_totals{};
};

}  // namespace waitscope::record
