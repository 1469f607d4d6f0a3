// Work that needs no protection is done inside a critical section.

#include "planted.h"

static OWN_FRAME void bin_particles(double milliseconds) { work(milliseconds); }

int main(int argc, char** argv) {
  const bool fixed = is_asked(argc, argv, "fixed");
  for (int step = 0; step < kSteps; ++step) {
#pragma omp parallel
    {
      flux(24.7);
#pragma omp for
      for (int i = 0; i < 100; ++i) {
        if (fixed) bin_particles(0.3);
#pragma omp critical
        if (!fixed) bin_particles(0.3);
      }
    }
  }
}
