#pragma once

#include <vector>

#include "reports/analysis/figure.h"

namespace waitscope::analysis {

struct Waiter {
  bool can_move = true;  // By itself, for all that is known.
  std::vector<Index> awaits;
};

// A cycle of waiters that nobody can ever release, or none. Some of a waiter's waits may be over
// already, so one that awaits anyone who can still move is taken to be able to move too.
std::vector<Index> find_deadlock(std::vector<Waiter> waiters);

}  // namespace waitscope::analysis
