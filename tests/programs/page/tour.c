// Gives every view of the page something to show, under names that would break a careless one.
#include <mpi.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>
#include <waitscope.h>

#include "truth.h"

enum { kSteps = 4, kLongName = 10000 };
static const char kHostile[] = "=1+1,\"</script><img src=x onerror=alert(1)><!--&amp;日本;=2";

static __attribute__((noinline)) void uneven(int rank) { compute_for(rank == 0 ? 0.08 : 0.01); }

static __attribute__((noinline)) void team(void) {
#pragma omp parallel
  {
#pragma omp for schedule(dynamic)
    for (int i = 0; i < 3; ++i) compute_for(0.004);
#pragma omp critical
    compute_for(0.002);
#pragma omp single
    for (int i = 0; i < 4; ++i) {
#pragma omp task
      compute_for(0.001);
    }
  }
}

static void exchange(MPI_Comm ring, int rank, int ranks) {
  static char sent[4096], received[4096];
  // </script><img src=x onerror=alert(2)>
  MPI_Sendrecv(sent, 1024 * (rank + 1), MPI_CHAR, (rank + 1) % ranks, 0, received, 4096, MPI_CHAR,
               (rank + ranks - 1) % ranks, 0, ring, MPI_STATUS_IGNORE);
  MPI_Barrier(ring);
}

int main(int argc, char** argv) {
  int provided, rank, ranks;
  MPI_Comm ring;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_dup(MPI_COMM_WORLD, &ring);
  MPI_Comm_set_name(ring, kHostile);
  MPI_Comm_rank(ring, &rank);
  MPI_Comm_size(ring, &ranks);

  for (int step = 0; step < kSteps; ++step) {
    waitscope_begin(kHostile);
    team();
    waitscope_end(kHostile);
    uneven(rank);
    exchange(ring, rank, ranks);
  }

  static char long_name[kLongName + 1];
  memset(long_name, 'W', kLongName);
  char* block = calloc(1, 1 << 22);
  FILE* file = fopen("<img src=x>.out", "w");
  if (file == NULL) MPI_Abort(ring, 1);

  waitscope_begin(long_name);
  fwrite(block, 1, 1 << 16, file);
  fclose(file);
  waitscope_end(long_name);
  free(block);
  return MPI_Finalize();
}
