// One worker thread of rank 1 is late, so that rank's primary thread waits, and then rank 0.
#include <mpi.h>
#include <omp.h>

#include "planted.h"

static OWN_FRAME void collide(double milliseconds) { work(milliseconds); }

int main(int argc, char** argv) {
  const int rank = start_mpi(&argc, &argv);
  const bool fixed = is_asked(argc, argv, "fixed");
  for (int step = 0; step < kSteps / 3; ++step) {
#pragma omp parallel
    {
      flux(75);
      if (fixed || (rank == 1 && omp_get_thread_num() == 1)) collide(fixed ? 25 : 100);
    }
    agree(MPI_COMM_WORLD);
  }
  return MPI_Finalize();
}
