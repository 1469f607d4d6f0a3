// One call site that two callers reach at one depth of the stack, some work, and a wait of 0.5 s.
#include <mpi.h>
#include <unistd.h>

#include "truth.h"

#define FUNCTION(name, ...)                          \
  __attribute__((noinline)) static void name(void) { \
    __VA_ARGS__;                                     \
    __asm__ volatile("");                            \
  }

static int rank, out[3], in[4];

// With more arguments than there are registers for them.
FUNCTION(swap, MPI_Sendrecv(out, 3, MPI_INT, 1 - rank, 0, in, 4, MPI_INT, 1 - rank, 0,
                            MPI_COMM_WORLD, MPI_STATUS_IGNORE))
FUNCTION(thrice, swap())
FUNCTION(five_times, swap(); __asm__ volatile("nop"))  // Unlike thrice, so the two stay apart.
FUNCTION(compute, compute_for(0.2))

int main(void) {
  MPI_Init(0, 0);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  compute();
  for (int i = 0; i < 5; ++i) {
    if (i < 3) thrice();
    five_times();
  }
  if (rank == 0) usleep(500000);
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Finalize();
}
