// The excess is in chemistry(), which is inlined into main and spends its time in a small helper.
#include <mpi.h>

#include "planted.h"

static inline __attribute__((always_inline)) void rate(void) {
  for (int i = 0; i < 2000; ++i) __asm__ volatile("");
}

static inline __attribute__((always_inline)) void chemistry(double milliseconds) {
  const double until = wall_seconds() + 1e-3 * milliseconds;
  while (wall_seconds() < until) rate();
}

int main(int argc, char** argv) {
  const int rank = start_mpi(&argc, &argv);
  const bool fixed = is_asked(argc, argv, "fixed");
  for (int step = 0; step < kSteps; ++step) {
    flux(24.7);
    chemistry(fixed ? 12 : rank == 1 ? 21 : 3);
    agree(MPI_COMM_WORLD);
  }
  return MPI_Finalize();
}
