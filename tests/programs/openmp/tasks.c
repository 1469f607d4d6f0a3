// Every task counts itself.
#include <stdlib.h>

#include "openmp/scenario.h"

static void every_kind(void) {
#pragma omp task
  count(1);
#pragma omp parallel num_threads(3)
#pragma omp single
  for (int i = 0; i < 200; ++i) {
    int token = 0;
#pragma omp task untied
    {
#pragma omp task
      count(1);
#pragma omp taskyield
#pragma omp taskwait
      count(1);
    }
#pragma omp task if (0)
    count(1);
#pragma omp task final(1) mergeable priority(1)
    {
#pragma omp task
      count(1);
      count(1);
    }
#pragma omp task depend(out : token)
    count(1);
#pragma omp task depend(mutexinoutset : token)
    count(1);
#pragma omp task depend(in : token) if (0)
    count(1);
#pragma omp taskwait depend(inout : token)
#pragma omp taskgroup task_reduction(+ : token)
#pragma omp task in_reduction(+ : token)
    count(++token > 0);
  }
}

// libomp lacks the entries that GCC's code needs for these.
#ifdef __clang__
static void detached(void) {
#pragma omp parallel num_threads(2)
#pragma omp single
  for (int i = 0; i < 50; ++i) {
    omp_event_handle_t early, late;
    int has_run = 0;
#pragma omp task detach(early)
    {
      count(1);
      omp_fulfill_event(early);
    }
#pragma omp task detach(late) shared(has_run)
    {
      count(1);
      raise_flag(&has_run);
    }
    await(&has_run);
    omp_fulfill_event(late);
#pragma omp taskwait
  }
}

static void deferred_target(void) {
#pragma omp target nowait
  count(1);
#pragma omp taskwait
  rest_for(0.2);
}
#endif

static void taskloop(void) {
  tell_truth("line", __LINE__ + 4);
#pragma omp parallel num_threads(2)
#pragma omp single
  {
#pragma omp taskloop grainsize(1)
    for (int i = 0; i < 1000; ++i) count(1);
  }
}

static void descend(int levels, int children) {
  for (int i = 0; i < children && levels > 0; ++i) {
#pragma omp task untied
    {
      descend(levels - 1, children);
      count(1);
    }
  }
#pragma omp taskwait
  __asm__ volatile("");
}

static void recursion(void) {
#pragma omp parallel num_threads(2)
#pragma omp single
  descend(14, 2);
}

static void deep_recursion(void) {
#pragma omp parallel num_threads(2)
  if (omp_get_thread_num() == 1) {
#pragma omp task final(1) if (0)
    {
      descend(40000, 1);
      count(1);
    }
  }
}

// The outer task's own time is in two pieces, around a longer task that runs inside it.
static void sizes(void) {
#pragma omp task untied
  {
    const double before = rest_for(0.05);
#pragma omp task
    tell_truth("inner", rest_for(0.35));
#pragma omp taskwait
    tell_truth("outer", before + rest_for(0.05));
  }
}

// A seeded mix of tasks, waits, critical sections and regions.
static void grow(unsigned seed, int levels) {
  for (int step = 0; step < 4 && levels > 0; ++step) {
    const unsigned next = (unsigned)rand_r(&seed);
    if (next % 7 < 2) {
#pragma omp task if (next % 5 > 0)
      count(1), grow(next, levels - 1);
    } else if (next % 7 < 4) {
#pragma omp task untied
      count(1), grow(next, levels - 1);
    } else if (next % 7 == 4) {
#pragma omp taskgroup
      grow(next, levels - 1);
#pragma omp taskwait
    } else if (next % 7 == 5) {
#pragma omp critical
      __asm__ volatile("");
    } else {
#pragma omp parallel num_threads(2)
      grow(next, levels / 2);
    }
  }
}

static void random_mix(void) {
  omp_set_max_active_levels(2);
#pragma omp parallel for num_threads(2) schedule(dynamic)
  for (unsigned seed = 1; seed <= 8; ++seed) grow(seed, 5);
}

int main(int argc, char** argv) {
  SCENARIO(every_kind);
#ifdef __clang__
  SCENARIO(detached);
  SCENARIO(deferred_target);
#endif
  SCENARIO(taskloop);
  SCENARIO(recursion);
  SCENARIO(deep_recursion);
  SCENARIO(sizes);
  SCENARIO(random_mix);
  tell_truth("total", (double)total);
}
