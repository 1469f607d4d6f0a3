// Uses threads and OpenMP in its constructor and destructor, before and after the tool's own.
#include <pthread.h>

#include "truth.h"

static void* work(void* unused) {
#pragma omp parallel num_threads(2)
  compute_for(0.001);
  return unused;
}

__attribute__((constructor, destructor)) static void use_threads(void) {
  pthread_t thread;
  work(NULL);
  pthread_create(&thread, NULL, work, NULL);
  pthread_join(thread, NULL);
}
