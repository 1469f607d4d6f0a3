// Times an operation for tools/bench.
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static inline double nanoseconds_now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return 1e9 * (double)time.tv_sec + (double)time.tv_nsec;
}

static inline void tell_figure(double figure) {
  printf("figure %.4f\n", figure);
  fflush(stdout);
}

// Gives the nanoseconds of one operation in the best of 40 batches, or of $BATCHES; `batch` runs
// `count` of them. The counts are fixed so that ranks stay in step. Choose one that takes about a
// millisecond.
static inline void time_batches(void (*batch)(int count), int count) {
  double best = 1e30;
  const char* batches = getenv("BATCHES");
  for (long left = batches == NULL ? 40 : strtol(batches, NULL, 10); left > 0; --left) {
    const double begin = nanoseconds_now();
    batch(count);
    const double each = (nanoseconds_now() - begin) / count;
    if (each < best) best = each;
  }
  tell_figure(best);
}
