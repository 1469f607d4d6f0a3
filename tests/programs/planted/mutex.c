// Two pthreads hold a mutex for longer than they need to.
#include <pthread.h>

#include "planted.h"

static pthread_mutex_t table = PTHREAD_MUTEX_INITIALIZER;

static OWN_FRAME void update_table(bool fixed) {
  work(fixed ? 1.7 : 0.3);
  pthread_mutex_lock(&table);
  if (!fixed) work(1.4);
  pthread_mutex_unlock(&table);
  __asm__ volatile("");
}

static void* run(void* fixed) {
  flux(300);
  for (int i = 0; i < 10 * kSteps; ++i) update_table(*(const bool*)fixed);
  return NULL;
}

int main(int argc, char** argv) {
  const bool fixed = is_asked(argc, argv, "fixed");
  pthread_t other;
  pthread_create(&other, NULL, run, (void*)&fixed);
  run((void*)&fixed);
  pthread_join(other, NULL);
}
