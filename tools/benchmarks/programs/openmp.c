// Empty OpenMP constructs, inside MPI so that every peer can attach. The first argument names one;
// a second lets every thread call MPI.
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

static void tasks_at_once(int count) {
  REPEAT(count) {
#pragma omp task if (0)
    NOTHING();
  }
}

static void probes(int count) {
  int found = 0;
  REPEAT(count) MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
}

static const struct {
  const char* name;
  void (*batch)(int count);
  int count;
  // Each thread times its own batches, which are short so that some escape being pushed aside.
  int is_on_every_thread;
} kOperations[] = {{"parallel_for", parallel_for, 1000},
                   {"task", task, 10000},
                   {"taskwait", taskwait, 5000},
                   {"critical", critical, 10000},
                   {"lock", lock, 10000},
                   {"barrier", barrier, 3000},
                   {"chunk", chunk, 20000},
                   {"own_tasks", tasks_at_once, 500, 1},
                   {"own_probes", probes, 200, 1}};

int main(int argc, char** argv) {
  int provided = 0;
  MPI_Init_thread(&argc, &argv, argc > 2 ? MPI_THREAD_MULTIPLE : MPI_THREAD_FUNNELED, &provided);
  for (size_t i = 0; i < sizeof kOperations / sizeof *kOperations; ++i) {
    if (strcmp(argv[1], kOperations[i].name) != 0) continue;
    if (kOperations[i].is_on_every_thread) {
#pragma omp parallel
      time_batches(kOperations[i].batch, kOperations[i].count);
    } else {
      time_batches(kOperations[i].batch, kOperations[i].count);
    }
  }
  return MPI_Finalize();
}
