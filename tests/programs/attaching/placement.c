// Prints what a program can see of its OpenMP runtime's choices.
#define _GNU_SOURCE
#include <omp.h>
#include <sched.h>
#include <stdio.h>

int main(void) {
  omp_sched_t schedule;
  int chunk;
  omp_get_schedule(&schedule, &chunk);
  printf("schedule %d %d, most threads %d\n", schedule & 0xff, chunk, omp_get_max_threads());
#pragma omp parallel for ordered schedule(static, 1)
  for (int thread = 0; thread < omp_get_max_threads(); ++thread) {
    cpu_set_t cores;
    sched_getaffinity(0, sizeof cores, &cores);
#pragma omp ordered
    {
      printf("thread %d of %d on", omp_get_thread_num(), omp_get_num_threads());
      for (int core = 0; core < CPU_SETSIZE; ++core) {
        if (CPU_ISSET(core, &cores)) printf(" %d", core);
      }
      printf("\n");
    }
  }
  return 0;
}
