// Both threads are pinned to one core.
#define _GNU_SOURCE
#include <sched.h>

#include "planted.h"

static void pin_to_first_core(void) {
  cpu_set_t cores;
  sched_getaffinity(0, sizeof cores, &cores);
  int first = 0;
  while (!CPU_ISSET(first, &cores)) ++first;
  CPU_ZERO(&cores);
  CPU_SET(first, &cores);
  sched_setaffinity(0, sizeof cores, &cores);
}

int main(int argc, char** argv) {
  const bool fixed = is_asked(argc, argv, "fixed");
#pragma omp parallel
  {
    if (!fixed) pin_to_first_core();
    compute_for(0.35);
  }
}
