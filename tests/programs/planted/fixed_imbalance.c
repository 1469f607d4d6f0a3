// Rank 0 has nearly all the chemistry, which comes before the work that overlaps the wait.
#include <mpi.h>

#include "planted.h"

static OWN_FRAME void chemistry(double milliseconds) { work(milliseconds); }

int main(int argc, char** argv) {
  const int rank = start_mpi(&argc, &argv);
  const bool fixed = is_asked(argc, argv, "fixed");
  for (int step = 0; step < kSteps; ++step) {
    chemistry(fixed ? 12 : rank == 0 ? 21 : 3);
    flux(24.7);
    agree(MPI_COMM_WORLD);
  }
  return MPI_Finalize();
}
