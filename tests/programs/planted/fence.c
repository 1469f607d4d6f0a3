// One-sided communication, whose fence waits for rank 1.
#include <mpi.h>

#include "planted.h"

static OWN_FRAME void assemble(double milliseconds) { work(milliseconds); }

int main(int argc, char** argv) {
  const int rank = start_mpi(&argc, &argv);
  const bool fixed = is_asked(argc, argv, "fixed");
  double* cells;
  MPI_Win window;
  MPI_Win_allocate(sizeof(double), sizeof(double), MPI_INFO_NULL, MPI_COMM_WORLD, &cells, &window);
  const double value = 1;
  MPI_Win_fence(0, window);
  // The first transfer sets up the connection.
  MPI_Put(&value, 1, MPI_DOUBLE, 1 - rank, 0, 1, MPI_DOUBLE, window);
  MPI_Win_fence(0, window);
  for (int step = 0; step < kSteps; ++step) {
    flux(24.7);
    assemble(fixed ? 11 : rank == 1 ? 21 : 1);
    MPI_Put(&value, 1, MPI_DOUBLE, 1 - rank, 0, 1, MPI_DOUBLE, window);
    MPI_Win_fence(0, window);
  }
  MPI_Win_free(&window);
  return MPI_Finalize();
}
