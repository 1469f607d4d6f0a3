// The whole field is exchanged, where its edge would do.
#include <mpi.h>

#include "planted.h"

static char out[16 << 20], in[16 << 20];

static OWN_FRAME void swap_field(int peer, int bytes) {
  MPI_Sendrecv(out, bytes, MPI_BYTE, peer, 0, in, bytes, MPI_BYTE, peer, 0, MPI_COMM_WORLD,
               MPI_STATUS_IGNORE);
  __asm__ volatile("");
}

int main(int argc, char** argv) {
  const int rank = start_mpi(&argc, &argv);
  const bool fixed = is_asked(argc, argv, "fixed");
  memset(out, 1, fixed ? 4096 : sizeof out);
  for (int step = 0; step < 3 * kSteps; ++step) {
    flux(8.3);
    swap_field(1 - rank, fixed ? 4096 : sizeof out);
  }
  return MPI_Finalize();
}
