// Ranks 2 and 3 wait for ranks that are late only because rank 0 was.
#include <mpi.h>

#include "planted.h"

static OWN_FRAME void chemistry(double milliseconds) { work(milliseconds); }

static OWN_FRAME void pass_on(int rank, int sender) {
  double value = 0;
  if (rank == sender) MPI_Ssend(&value, 1, MPI_DOUBLE, sender + 1, 0, MPI_COMM_WORLD);
  if (rank != sender) MPI_Recv(&value, 1, MPI_DOUBLE, sender, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

int main(int argc, char** argv) {
  const int rank = start_mpi(&argc, &argv);
  const bool fixed = is_asked(argc, argv, "fixed");
  MPI_Comm first_pair;
  MPI_Comm_split(MPI_COMM_WORLD, rank / 2, 0, &first_pair);
  for (int step = 0; step < kSteps / 3; ++step) {
    flux(75);
    if (fixed || rank == 0) chemistry(fixed ? 25 : 100);
    if (rank < 2) agree(first_pair);
    if (rank == 1 || rank == 2) pass_on(rank, 1);
    if (rank >= 2) pass_on(rank, 2);
  }
  return MPI_Finalize();
}
