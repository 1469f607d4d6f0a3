#pragma once

#include "aggregator/merge/transport.h"
#include "aggregator/trace/clock_line.h"

namespace waitscope::trace {

// Compares each rank's clock with rank 0's at both ends of a job. Both steps are collective.
class ClockAlignment {
 public:
  explicit ClockAlignment(merge::Transport& transport) noexcept;

  // Ranks that share a clock get the very same line, so their events stay in their true order.
  ClockLine finish(merge::Transport& transport, Id host) const noexcept;

  // What rank 0's clock read, give or take `error_ns`, when this one read `ticks`.
  struct Point {
    Ticks ticks;
    std::uint64_t ns;
    std::uint64_t error_ns;
  };

 private:
  Point start_;
};

}  // namespace waitscope::trace
