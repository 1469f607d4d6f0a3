// Empty OpenMP constructs, inside MPI so that every peer can attach.
#include <mpi.h>
#include <omp.h>
#include <string.h>

#include "timing.h"

#define NOTHING() __asm__ volatile("")
#define REPEAT(count) for (int repeat = 0; repeat < (count); ++repeat)

static void parallel_for(int count) {
  const int threads = omp_get_max_threads();
  REPEAT(count) {
#pragma omp parallel for
    for (int i = 0; i < threads; ++i) NOTHING();
  }
}

static void task(int count) {
#pragma omp parallel
#pragma omp single
  REPEAT(count) {
#pragma omp task
    NOTHING();
  }
}

static void taskwait(int count) {
#pragma omp parallel
  REPEAT(count) {
#pragma omp task untied
    NOTHING();
#pragma omp taskwait
  }
}

static void critical(int count) {
#pragma omp parallel
  REPEAT(count) {
#pragma omp critical
    NOTHING();
  }
}

static void lock(int count) {
  omp_lock_t the_lock;
  omp_init_lock(&the_lock);
#pragma omp parallel
  REPEAT(count) {
    omp_set_lock(&the_lock);
    omp_unset_lock(&the_lock);
  }
  omp_destroy_lock(&the_lock);
}

static void barrier(int count) {
#pragma omp parallel
  REPEAT(count) {
#pragma omp barrier
  }
}

static void chunk(int count) {
#pragma omp parallel for schedule(monotonic : dynamic)
  REPEAT(count) NOTHING();
}

static const struct {
  const char* name;
  void (*batch)(int count);
  int count;
} kOperations[] = {{"parallel_for", parallel_for, 1000},
                   {"task", task, 10000},
                   {"taskwait", taskwait, 5000},
                   {"critical", critical, 10000},
                   {"lock", lock, 10000},
                   {"barrier", barrier, 3000},
                   {"chunk", chunk, 20000}};

int main(int argc, char** argv) {
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  for (size_t i = 0; i < sizeof kOperations / sizeof *kOperations; ++i) {
    if (argc > 1 && strcmp(argv[1], kOperations[i].name) == 0) {
      time_batches(kOperations[i].batch, kOperations[i].count);
    }
  }
  return MPI_Finalize();
}
