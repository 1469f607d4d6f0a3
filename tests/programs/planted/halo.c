// A halo exchange with no collective, in which the late rank changes every other step.
#include <mpi.h>

#include "planted.h"

static OWN_FRAME void boundary(double milliseconds) { work(milliseconds); }

static void exchange(int rank) {
  static double edges[4][256];
  MPI_Request requests[4];
  MPI_Status statuses[4];
  for (int side = 0; side < 2; ++side) {
    MPI_Irecv(edges[side], 256, MPI_DOUBLE, 1 - rank, side, MPI_COMM_WORLD, &requests[side]);
    MPI_Isend(edges[2 + side], 256, MPI_DOUBLE, 1 - rank, side, MPI_COMM_WORLD,
              &requests[2 + side]);
  }
  MPI_Waitall(4, requests, statuses);
}

int main(int argc, char** argv) {
  const int rank = start_mpi(&argc, &argv);
  const bool fixed = is_asked(argc, argv, "fixed");
  for (int step = 0; step < kSteps; ++step) {
    boundary(fixed ? 11 : step / 2 % 2 == rank ? 21 : 1);
    flux(24.7);
    exchange(rank);
  }
  return MPI_Finalize();
}
