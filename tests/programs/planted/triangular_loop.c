// A loop with one body, whose cost grows with the index.
#include <omp.h>

#include "planted.h"

static OWN_FRAME void pair_forces(double milliseconds) { work(milliseconds); }

int main(int argc, char** argv) {
  const bool fixed = is_asked(argc, argv, "fixed");
  omp_set_schedule(omp_sched_static, fixed ? 1 : 0);
  for (int step = 0; step < kSteps; ++step) {
#pragma omp parallel
    flux(22.7);
#pragma omp parallel for schedule(runtime)
    for (int i = 0; i < 200; ++i) pair_forces(0.002 * i);
  }
}
