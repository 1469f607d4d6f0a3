// Each rank is late once in a step, for a reason of its own.
#include <mpi.h>

#include "planted.h"

static OWN_FRAME void chemistry(double milliseconds) { work(milliseconds); }
static OWN_FRAME void radiation(double milliseconds) { work(milliseconds); }

int main(int argc, char** argv) {
  const int rank = start_mpi(&argc, &argv);
  const bool fixed = is_asked(argc, argv, "fixed");
  const bool second_fixed = is_asked(argc, argv, "second");
  for (int step = 0; step < kSteps; ++step) {
    flux(13.3);
    if (fixed || rank == 0) chemistry(fixed ? 14 : 28);
    agree(MPI_COMM_WORLD);
    flux(11.4);
    if (second_fixed || rank == 1) radiation(second_fixed ? 10 : 20);
    MPI_Barrier(MPI_COMM_WORLD);
  }
  return MPI_Finalize();
}
