// Lets one program hold several cases, of which its argument picks one.
#pragma once

#include <omp.h>
#include <string.h>
#include <unistd.h>

#include "truth.h"

#define SCENARIO(name) \
  if (argc > 1 && strcmp(argv[1], #name) == 0) name()

static long total;

static inline void count(long amount) { __atomic_fetch_add(&total, amount, __ATOMIC_RELAXED); }

// Takes time but no processor, so a loaded machine changes little. Returns the time that passed.
static inline double rest_for(double seconds) {
  const double begin = wall_seconds();
  usleep((useconds_t)(seconds * 1e6));
  return wall_seconds() - begin;
}

static inline void await(const int* flag) {
  while (!__atomic_load_n(flag, __ATOMIC_ACQUIRE)) usleep(200);
}

static inline void raise_flag(int* flag) { __atomic_store_n(flag, 1, __ATOMIC_RELEASE); }
