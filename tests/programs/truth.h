// Lets a test program do known work and say what it really took, since the machine is noisy.
#pragma once

#include <stdio.h>
#include <time.h>

static inline double seconds_on(clockid_t clock) {
  struct timespec time;
  clock_gettime(clock, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static inline double wall_seconds(void) { return seconds_on(CLOCK_MONOTONIC); }

// Computes in the calling function for this much processor time. Returns the wall time that passed.
static inline __attribute__((always_inline)) double compute_for(double seconds) {
  const double begin = wall_seconds();
  const double until = seconds_on(CLOCK_THREAD_CPUTIME_ID) + seconds;
  do {
    for (int i = 0; i < 50000; ++i) __asm__ volatile("");
  } while (seconds_on(CLOCK_THREAD_CPUTIME_ID) < until);
  return wall_seconds() - begin;
}

// The test reads the sum of all values given for a name.
static inline void tell_truth(const char* name, double value) {
  printf("truth %s %.9f\n", name, value);
  fflush(stdout);
}
