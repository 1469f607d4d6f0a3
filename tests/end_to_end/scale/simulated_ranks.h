#pragma once

#include <cstdint>
#include <functional>

#include "aggregator/merge/transport.h"

namespace waitscope::test {

// What a message is taken to cost; a synchronous send makes three trips.
inline constexpr double kMessageLatencyS = 10e-6;
inline constexpr double kMessageBytesPerS = 1e9;

struct StepCost {
  double projected_s = 0;       // Until the last rank is done, if each had a core of its own.
  std::int64_t most_bytes = 0;  // The peak of the rank that held most, through operator new.
};

// A rank's transport and its meters.
class SimulatedRank : public merge::Transport {
 public:
  using Transport::Transport;
  // Leaves out the time so far, and the memory that has been freed again.
  virtual void begin_measuring() = 0;
};

// Runs `step` on every rank of a job of any size, in one thread. Its messages must flow towards
// rank 0, and a rank must take all of one sender's before another's. A sender then runs only while
// its receiver waits for it, so no more ranks exist at once than the tree is deep.
StepCost simulate_ranks(std::uint32_t size, const std::function<void(SimulatedRank&)>& step);

}  // namespace waitscope::test
