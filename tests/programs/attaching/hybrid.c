// Ten steps of whichever of MPI and OpenMP it is built with.
#include <stdio.h>
#ifdef WITH_MPI
#include <mpi.h>
#endif

int main(int count, char** words) {
#ifdef WITH_MPI
  MPI_Init(&count, &words);
#endif
  long sum = 0;
  for (int step = 0; step < 10; ++step) {
    long part = 0;
#pragma omp parallel for reduction(+ : part) schedule(dynamic, 100)
    for (int i = 0; i < 1000; ++i) part += i;
#ifdef WITH_MPI
    MPI_Allreduce(MPI_IN_PLACE, &part, 1, MPI_LONG, MPI_SUM, MPI_COMM_WORLD);
#endif
    sum += part;
  }
  printf("truth sum %ld\n", sum);
#ifdef WITH_MPI
  MPI_Finalize();
#endif
  return 0;
}
