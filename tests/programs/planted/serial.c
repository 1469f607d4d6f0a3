// The smoother runs between parallel regions.

#include "planted.h"

static OWN_FRAME void smooth(double milliseconds) { work(milliseconds); }

int main(int argc, char** argv) {
  const bool fixed = is_asked(argc, argv, "fixed");
  for (int step = 0; step < kSteps; ++step) {
#pragma omp parallel
    flux(24.7);
    if (fixed) {
#pragma omp parallel
      smooth(10);
    } else {
      smooth(20);
    }
  }
}
