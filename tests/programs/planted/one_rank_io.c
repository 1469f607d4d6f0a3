// Rank 0 writes everyone's checkpoint, at every step.
#include <fcntl.h>
#include <mpi.h>
#include <unistd.h>

#include "planted.h"

static OWN_FRAME void checkpoint(int file, int megabytes) {
  static char block[1 << 20];
  for (int i = 0; i < megabytes; ++i) {
    if (pwrite(file, block, sizeof block, i % 4 * sizeof block) < 0) MPI_Abort(MPI_COMM_WORLD, 1);
  }
}

int main(int argc, char** argv) {
  const int rank = start_mpi(&argc, &argv);
  const bool fixed = is_asked(argc, argv, "fixed");
  const int file = open(rank == 0 ? "state-0" : "state-1", O_CREAT | O_WRONLY, 0600);
  for (int step = 0; step < kSteps; ++step) {
    flux(24.7);
    if (rank == 0 && (!fixed || step == 0)) checkpoint(file, fixed ? 40 : 400);
    agree(MPI_COMM_WORLD);
  }
  return MPI_Finalize();
}
