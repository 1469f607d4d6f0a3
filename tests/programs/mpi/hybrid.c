#include <mpi.h>

int main(int argc, char** argv) {
  int threads = 0;
  MPI_Init(&argc, &argv);
#pragma omp parallel reduction(+ : threads)
  threads += 1;
  MPI_Allreduce(MPI_IN_PLACE, &threads, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  return MPI_Finalize();
}
