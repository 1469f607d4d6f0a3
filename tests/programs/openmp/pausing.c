#include "openmp/scenario.h"

static void resume_inside_region(void) {
  omp_control_tool(omp_control_tool_pause, 0, NULL);
#pragma omp parallel num_threads(3)
  {
#pragma omp barrier
#pragma omp single
    omp_control_tool(omp_control_tool_start, 0, NULL);
    tell_truth("work", rest_for(0.1));
#pragma omp critical
    count(1);
  }
}

// Inlined, it would keep its thread number across a hard pause, and libomp would abort.
__attribute__((noinline)) static void run_team(void) {
#pragma omp parallel num_threads(2)
  {
    compute_for(0.03);
    count(1);
  }
}

static void pause_runtime(omp_pause_resource_t kind) {
  run_team();
  tell_truth("result", omp_pause_resource_all(kind));
  run_team();
  tell_truth("total", (double)total);
}

static void soft_pause(void) { pause_runtime(omp_pause_soft); }
static void hard_pause(void) { pause_runtime(omp_pause_hard); }

static void hard_pause_at_end(void) {
  run_team();
  tell_truth("result", omp_pause_resource_all(omp_pause_hard));
}

int main(int argc, char** argv) {
  SCENARIO(resume_inside_region);
  SCENARIO(soft_pause);
  SCENARIO(hard_pause);
  SCENARIO(hard_pause_at_end);
}
