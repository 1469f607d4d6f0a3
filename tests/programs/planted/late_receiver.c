// A message too large to buffer waits for rank 1, which has all the unpacking to do.
#include <mpi.h>

#include "planted.h"

static OWN_FRAME void unpack(double milliseconds) { work(milliseconds); }

int main(int argc, char** argv) {
  const int rank = start_mpi(&argc, &argv);
  const bool fixed = is_asked(argc, argv, "fixed");
  static char field[1 << 19];
  for (int step = 0; step < kSteps; ++step) {
    flux(24.7);
    unpack(fixed ? 11 : rank == 1 ? 21 : 1);
    if (rank == 0) MPI_Ssend(field, sizeof field, MPI_BYTE, 1, 0, MPI_COMM_WORLD);
    if (rank == 1) MPI_Recv(field, sizeof field, MPI_BYTE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
  return MPI_Finalize();
}
