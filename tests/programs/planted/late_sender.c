// Both ranks do the same work, but rank 0 sends only after a part that it could do later.
#include <mpi.h>

#include "planted.h"

static OWN_FRAME void statistics(double milliseconds) { work(milliseconds); }

int main(int argc, char** argv) {
  const int rank = start_mpi(&argc, &argv);
  const bool fixed = is_asked(argc, argv, "fixed");
  double value = 0;
  for (int step = 0; step < kSteps; ++step) {
    flux(24.7);
    if (rank == 0 && !fixed) statistics(13);
    if (rank == 0) MPI_Send(&value, 1, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD);
    if (rank == 1) MPI_Recv(&value, 1, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (rank == 1 || fixed) statistics(13);
    agree(MPI_COMM_WORLD);
  }
  return MPI_Finalize();
}
