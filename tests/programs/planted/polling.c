// The mailbox is checked far more often than mail could come.
#include <mpi.h>

#include "planted.h"

static OWN_FRAME void check_mail(int times) {
  int has_mail;
  for (int i = 0; i < times; ++i) {
    MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &has_mail, MPI_STATUS_IGNORE);
  }
}

int main(int argc, char** argv) {
  const int rank = start_mpi(&argc, &argv);
  const bool fixed = is_asked(argc, argv, "fixed");
  (void)rank;
  for (int step = 0; step < kSteps; ++step) {
    flux(24.7);
    check_mail(fixed ? 1 : 100000);
  }
  return MPI_Finalize();
}
