// The ranks take turns to be late, so their totals are equal.
#include <mpi.h>

#include "planted.h"

static OWN_FRAME void chemistry(double milliseconds) { work(milliseconds); }

int main(int argc, char** argv) {
  const int rank = start_mpi(&argc, &argv);
  const bool fixed = is_asked(argc, argv, "fixed");
  for (int step = 0; step < kSteps; ++step) {
    flux(24.7);
    chemistry(fixed ? 12 : step % 2 == rank ? 22 : 2);
    agree(MPI_COMM_WORLD);
  }
  return MPI_Finalize();
}
