// Each rank sends messages of its own size round a ring, and reduces in the world and in its half.
#include <mpi.h>

enum { kSteps = 3, kMostRanks = 1024 };

int main(void) {
  static int out[kMostRanks], in[kMostRanks];
  int rank, size, sum = 0, teams = 0;
  MPI_Comm half;
  MPI_Init(0, 0);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  MPI_Comm_split(MPI_COMM_WORLD, rank % 2, -rank, &half);
  for (int step = 0; step < kSteps; ++step) {
    MPI_Request requests[2];
    MPI_Status statuses[2];
#pragma omp parallel reduction(+ : teams)
    teams += 1;
    MPI_Irecv(in, kMostRanks, MPI_INT, MPI_ANY_SOURCE, step, MPI_COMM_WORLD, &requests[0]);
    MPI_Isend(out, rank + 1, MPI_INT, (rank + 1) % size, step, MPI_COMM_WORLD, &requests[1]);
    MPI_Waitall(2, requests, statuses);
    MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  }
  // A site that only the last rank knows.
  if (rank == size - 1) MPI_Barrier(MPI_COMM_SELF);
  MPI_Bcast(in, 2, MPI_INT, 0, half);
  MPI_Finalize();
  return sum != size * (size - 1) / 2 || teams < kSteps;
}
