// The costly iterations are all in the second half of a static loop.
#include <omp.h>

#include "planted.h"

static OWN_FRAME void collide(double milliseconds) { work(milliseconds); }

int main(int argc, char** argv) {
  const bool fixed = is_asked(argc, argv, "fixed");
  omp_set_schedule(fixed ? omp_sched_dynamic : omp_sched_static, 0);
  for (int step = 0; step < kSteps; ++step) {
#pragma omp parallel for schedule(runtime)
    for (int i = 0; i < 200; ++i) {
      flux(0.247);
      if (i >= 100) collide(0.2);
    }
  }
}
