// An edge is exchanged one number at a time.
#include <mpi.h>

#include "planted.h"

enum { kEdge = 20000 };

static OWN_FRAME void swap_edge(int peer, int piece) {
  static float out[kEdge], in[kEdge];
  for (int i = 0; i < kEdge; i += piece) {
    MPI_Sendrecv(out + i, piece, MPI_FLOAT, peer, 0, in + i, piece, MPI_FLOAT, peer, 0,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
}

int main(int argc, char** argv) {
  const int rank = start_mpi(&argc, &argv);
  const bool fixed = is_asked(argc, argv, "fixed");
  int ranks;
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  for (int step = 0; step < kSteps; ++step) {
    flux(24.7);
    swap_edge((rank + 1) % ranks, fixed ? kEdge : 1);
  }
  return MPI_Finalize();
}
