#include <mpi.h>

void barriers_from_c(void) {
  for (int i = 0; i < 10; ++i) MPI_Barrier(MPI_COMM_WORLD);  // barrier
}
