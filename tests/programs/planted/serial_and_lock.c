// Two faults at once: serial code, and a smaller one in a critical section.

#include "planted.h"

static OWN_FRAME void smooth(double milliseconds) { work(milliseconds); }
static OWN_FRAME void tally(double milliseconds) { work(milliseconds); }

int main(int argc, char** argv) {
  const bool fixed = is_asked(argc, argv, "fixed");
  const bool second_fixed = is_asked(argc, argv, "second");
  for (int step = 0; step < kSteps; ++step) {
#pragma omp parallel
    {
      flux(24.7);
      if (fixed) smooth(12);
#pragma omp for schedule(dynamic)
      for (int i = 0; i < 60; ++i) {
        if (second_fixed) tally(0.2);
#pragma omp critical
        if (!second_fixed) tally(0.2);
      }
    }
    if (!fixed) smooth(24);
  }
}
