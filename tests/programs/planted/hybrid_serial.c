// Rank 0 alone has serial work, which idles its other thread and the whole of rank 1.
#include <mpi.h>

#include "planted.h"

static OWN_FRAME void chemistry(double milliseconds) { work(milliseconds); }

int main(int argc, char** argv) {
  const int rank = start_mpi(&argc, &argv);
  const bool fixed = is_asked(argc, argv, "fixed");
  for (int step = 0; step < kSteps / 3; ++step) {
#pragma omp parallel
    flux(75);
    if (fixed) {
#pragma omp parallel
      chemistry(25);
    } else if (rank == 0) {
      chemistry(100);
    }
    agree(MPI_COMM_WORLD);
  }
  return MPI_Finalize();
}
