#pragma once

#include <waitscope.h>

#include "openmp/scenario.h"

// Sleeps in a region, and says for how long.
static inline void delay(const char* region, double seconds) {
  waitscope_begin(region);
  const double rested = rest_for(seconds);
  waitscope_end(region);
  tell_truth(region, rested);
}

// These two add up to a wait, by the clock that all ranks and threads share.
static inline void tell_wait_begins(void) { tell_truth("wait", -wall_seconds()); }
static inline void tell_wait_ends(void) { tell_truth("wait", wall_seconds()); }
