// Known shares of processor time, on every kind of thread.
#include <pthread.h>
#include <signal.h>
#include <tbb/parallel_invoke.h>
#include <unistd.h>

#include <thread>

#include "work.h"

extern "C" {
NOT_INLINED void heavy() { BURN(0.6); }
static inline __attribute__((always_inline)) void inlined_light() { BURN(0.2); }
NOT_INLINED void light() { inlined_light(); }
NOT_INLINED void on_masked_thread() { BURN(0.1); }
NOT_INLINED void on_tbb_thread() { BURN(0.1); }
NOT_INLINED void on_team() { BURN(0.1); }
NOT_INLINED void on_primary_alone() { BURN(0.1); }

NOT_INLINED void fork_team() {
#pragma omp parallel
  {
    on_team();
#pragma omp masked
    on_primary_alone();
  }
  NO_TAIL_CALL();
}
}

int main() {
  heavy();
  light();
  usleep(200'000);
  fork_team();
  tbb::parallel_invoke(on_tbb_thread, on_tbb_thread);
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, nullptr);
  std::thread(on_masked_thread).join();
}
