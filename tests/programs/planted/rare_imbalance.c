// One step in three is uneven, and on another rank each time.
#include <mpi.h>

#include "planted.h"

static OWN_FRAME void remesh(double milliseconds) { work(milliseconds); }

int main(int argc, char** argv) {
  const int rank = start_mpi(&argc, &argv);
  const bool fixed = is_asked(argc, argv, "fixed");
  for (int step = 0; step < kSteps; ++step) {
    flux(24.7);
    if (step % 3 == 0 && (fixed || step / 3 % 2 == rank)) remesh(fixed ? 30 : 60);
    agree(MPI_COMM_WORLD);
  }
  return MPI_Finalize();
}
