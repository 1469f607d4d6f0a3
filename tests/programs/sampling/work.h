// Functions that compute for a known processor time, each under a name of its own.
#pragma once

#include <stdlib.h>
#include <string.h>

#include "truth.h"

#define NOT_INLINED __attribute__((noinline))
#define NO_TAIL_CALL() __asm__ volatile("")

// Unlike compute_for, it leaves no inlined frame and hardly ever reads the clock.
#define BURN(seconds)                                                        \
  for (const double until = seconds_on(CLOCK_THREAD_CPUTIME_ID) + (seconds); \
       seconds_on(CLOCK_THREAD_CPUTIME_ID) < until;)                         \
    for (int spin = 0; spin < 400000; ++spin) __asm__ volatile("")

#define REQUIRE(condition)                                    \
  do {                                                        \
    if (!(condition)) {                                       \
      fprintf(stderr, "line %d: %s\n", __LINE__, #condition); \
      exit(1);                                                \
    }                                                         \
  } while (0)
