// OpenMP before MPI_Init, after MPI_Finalize and in a destructor.
#include <mpi.h>
#include <stdlib.h>

#include "openmp/scenario.h"

static omp_lock_t lock;

static void use_openmp(void) {
#pragma omp parallel num_threads(2)
#pragma omp task
  {
    omp_set_lock(&lock);
    count(1);
    omp_unset_lock(&lock);
  }
}

__attribute__((destructor)) static void at_the_very_end(void) {
  use_openmp();
  tell_truth("total", (double)total);
}

int main(int argc, char** argv) {
  const long tasks = strtol(argv[1], NULL, 10);
  omp_init_lock(&lock);
#pragma omp parallel num_threads(1)
  for (long i = 0; i < tasks; ++i) {
#pragma omp task
    __asm__ volatile("");
  }
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  use_openmp();
  MPI_Finalize();
  use_openmp();
}
