// Each program here has a planted fault beside flux(), which is larger and innocent. With the
// argument "fixed" it is its own healthy twin. cases.txt says what must be found in each.
#pragma once

#include <stdbool.h>
#include <string.h>

#include "../truth.h"

#define OWN_FRAME __attribute__((noinline))

enum { kSteps = 16 };

// Keeps the calling function busy for a wall time, so that a step is as long on any machine.
static inline __attribute__((always_inline)) void work(double milliseconds) {
  const double until = wall_seconds() + 1e-3 * milliseconds;
  do {
    for (int i = 0; i < 2000; ++i) __asm__ volatile("");
  } while (wall_seconds() < until);
}

static OWN_FRAME __attribute__((unused)) void flux(double milliseconds) { work(milliseconds); }

static inline bool is_asked(int argc, char** argv, const char* word) {
  for (int i = 1; i < argc; ++i) {
    if (strcmp(argv[i], word) == 0) return true;
  }
  return false;
}

#ifdef MPI_VERSION
static inline int start_mpi(int* argc, char*** argv) {
  int provided, rank;
  MPI_Init_thread(argc, argv, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  return rank;
}

static inline void agree(MPI_Comm ranks) {
  double residual = 1;
  MPI_Allreduce(MPI_IN_PLACE, &residual, 1, MPI_DOUBLE, MPI_MAX, ranks);
}
#endif
