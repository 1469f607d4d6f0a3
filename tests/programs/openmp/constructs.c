// Each construct a known number of times.
#define _GNU_SOURCE
#include <sched.h>

#include "openmp/scenario.h"

static void worksharing(void) {
  for (int repeat = 0; repeat < 5; ++repeat) {
    tell_truth("parallel_line", repeat == 0 ? __LINE__ + 1 : 0);
#pragma omp parallel num_threads(3)
    {
#pragma omp for schedule(static)
      for (int i = 0; i < 100; ++i) count(1);
#pragma omp for schedule(dynamic, 10)
      for (int i = 0; i < 200; ++i) count(1);
#pragma omp for schedule(guided) nowait
      for (int i = 0; i < 400; ++i) count(1);
#pragma omp barrier
#pragma omp single nowait
      count(1);
#pragma omp single
      count(1);
#pragma omp masked filter(1)
      count(1);
#pragma omp critical(named)
      count(1);
      count(1);
    }
  }
}

static void other_constructs(void) {
  long sum = 0, prefix[40];
#pragma omp parallel num_threads(5) reduction(+ : sum)
  {
    int shared_value = 0;
#pragma omp sections
    {
#pragma omp section
      count(1);
#pragma omp section
      count(2);
    }
#pragma omp single copyprivate(shared_value)
    shared_value = 7;
#pragma omp for ordered schedule(dynamic)
    for (int i = 0; i < 30; ++i) {
#pragma omp ordered
      count(i);
    }
#ifdef __clang__  // GCC's doacross loops keep libgomp.
#pragma omp for ordered(1)
    for (int i = 1; i < 20; ++i) {
#pragma omp ordered depend(sink : i - 1)
      count(i);
#pragma omp ordered depend(source)
    }
#else
#pragma omp for
    for (int i = 1; i < 20; ++i) count(i);
#endif
#pragma omp for simd collapse(2)
    for (int i = 0; i < 4; ++i) {
      for (int j = 0; j < 5; ++j) prefix[5 * i + j] = i;
    }
#pragma omp loop bind(parallel)
    for (int i = 0; i < 10; ++i) count(1);
#pragma omp flush
    sum += shared_value;
  }
#ifdef __clang__  // libomp cannot run the scans of GCC.
  long scanned = 0;
#pragma omp parallel for reduction(inscan, + : scanned) num_threads(2)
  for (int i = 0; i < 40; ++i) {
    scanned += i;
#pragma omp scan inclusive(scanned)
    prefix[i] = scanned;
  }
  sum += prefix[39] - 780;
#endif
  count(sum);
}

static void nesting(void) {
  omp_set_max_active_levels(2);
  int arrived = 0, all_arrived = 0;
#pragma omp parallel num_threads(2)
  {
#pragma omp parallel num_threads(3)
    {
      if (__atomic_add_fetch(&arrived, 1, __ATOMIC_RELAXED) == 6) raise_flag(&all_arrived);
      await(&all_arrived);
#pragma omp parallel num_threads(2)
      count(1);
    }
#pragma omp single
#pragma omp task
#pragma omp parallel num_threads(2)
#pragma omp task
    count(1);
  }
#pragma omp parallel if (total < 0)
  count(1);
}

static void team_sizes(void) {
  const int sizes[] = {4, 2, 1, 500, 3, 8, 2};
  for (int i = 0; i < 7; ++i) {
#pragma omp parallel num_threads(sizes[i])
    count(1);
  }
}

static void teams(void) {
#pragma omp teams distribute parallel for num_teams(2) thread_limit(2)
  for (int i = 0; i < 80; ++i) count(1);
#pragma omp teams num_teams(1)
  count(1);
#pragma omp parallel num_threads(2)
  count(1);
}

static void cancellation(void) {
  for (int repeat = 0; repeat < 20; ++repeat) {
#pragma omp parallel num_threads(3)
    {
#pragma omp for schedule(static)
      for (int i = 0; i < 100; ++i) {
#pragma omp cancel for if (i == 5)
      }
#pragma omp single
#pragma omp taskgroup
      for (int i = 0; i < 50; ++i) {
#pragma omp task
        {
          count(1);
#pragma omp cancel taskgroup
        }
      }
    }
#pragma omp parallel num_threads(3)
    {
#pragma omp cancel parallel if (omp_get_thread_num() == 1)
#pragma omp barrier
    }
  }
  tell_truth("tasks_run", (double)total);
  total = 0;
}

static void affinity(void) {
#pragma omp parallel for ordered schedule(static, 1)
  for (int thread = 0; thread < omp_get_num_threads(); ++thread) {
    cpu_set_t cores;
    sched_getaffinity(0, sizeof cores, &cores);
#pragma omp ordered
    for (int core = 0; core < CPU_SETSIZE; ++core) {
      if (CPU_ISSET(core, &cores)) printf("thread %d core %d\n", thread, core);
    }
  }
}

static void no_use(void) {}

int main(int argc, char** argv) {
  SCENARIO(worksharing);
  SCENARIO(other_constructs);
  SCENARIO(nesting);
  SCENARIO(team_sizes);
  SCENARIO(teams);
  SCENARIO(cancellation);
  SCENARIO(affinity);
  SCENARIO(no_use);
  tell_truth("total", (double)total);
}
