// One thread of the team does what all could share.

#include "planted.h"

static OWN_FRAME void sort_cells(double milliseconds) { work(milliseconds); }

int main(int argc, char** argv) {
  const bool fixed = is_asked(argc, argv, "fixed");
#pragma omp parallel
  for (int step = 0; step < kSteps; ++step) {
    flux(24.7);
    if (fixed) {
      sort_cells(10);
    } else {
#pragma omp single
      sort_cells(20);
    }
#pragma omp barrier
  }
}
