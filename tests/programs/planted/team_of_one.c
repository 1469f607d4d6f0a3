// An if clause turns a region off.

#include "planted.h"

static OWN_FRAME void limit_slopes(double milliseconds) { work(milliseconds); }

int main(int argc, char** argv) {
  const bool fixed = is_asked(argc, argv, "fixed");
  for (int step = 0; step < kSteps; ++step) {
#pragma omp parallel
    flux(24.7);
#pragma omp parallel for if (fixed)
    for (int i = 0; i < 20; ++i) limit_slopes(1);
  }
}
