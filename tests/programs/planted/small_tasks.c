// Every particle is a task.

#include "planted.h"

enum { kParticles = 100000 };
static volatile float positions[kParticles];

static OWN_FRAME void push_particles(int grain) {
#pragma omp parallel
#pragma omp single
  for (int first = 0; first < kParticles; first += grain) {
#pragma omp task
    for (int i = first; i < first + grain; ++i) positions[i] += 1;
  }
}

int main(int argc, char** argv) {
  const bool fixed = is_asked(argc, argv, "fixed");
  for (int step = 0; step < kSteps; ++step) {
#pragma omp parallel
    flux(24.7);
    push_particles(fixed ? kParticles / 20 : 1);
  }
}
