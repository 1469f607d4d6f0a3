// Two pairs of ranks meet apart, and rank 3 holds up its pair, and then everyone.
#include <mpi.h>

#include "planted.h"

static OWN_FRAME void radiation(double milliseconds) { work(milliseconds); }

int main(int argc, char** argv) {
  const int rank = start_mpi(&argc, &argv);
  const bool fixed = is_asked(argc, argv, "fixed");
  MPI_Comm pair;
  MPI_Comm_split(MPI_COMM_WORLD, rank / 2, 0, &pair);
  for (int step = 0; step < kSteps / 3; ++step) {
    flux(75);
    if (fixed || rank == 3) radiation(fixed ? 25 : 100);
    agree(pair);
    agree(MPI_COMM_WORLD);
  }
  return MPI_Finalize();
}
