// Counts its own page faults, on a thread and then on main, and shuts PAPI down.
#include <papi.h>
#include <pthread.h>

#include "pages.h"
#include "truth.h"

static void* count_faults(void* unused) {
  int set = PAPI_NULL;
  long long faults = -1;
  PAPI_create_eventset(&set);
  PAPI_add_named_event(set, "perf::PAGE-FAULTS");
  if (PAPI_start(set) == PAPI_OK) {
    touch_pages(2000);
    PAPI_stop(set, &faults);
  }
  PAPI_cleanup_eventset(set);
  PAPI_destroy_eventset(&set);
  PAPI_unregister_thread();
  tell_truth("faults", (double)faults);
  return unused;
}

static void* touch_later(void* unused) {
  touch_pages(3000);
  return unused;
}

int main(void) {
  if (PAPI_library_init(PAPI_VER_CURRENT) != PAPI_VER_CURRENT) return 1;
  if (PAPI_thread_init(pthread_self) != PAPI_OK) return 2;
  pthread_t thread;
  pthread_create(&thread, 0, count_faults, 0);
  pthread_join(thread, 0);
  count_faults(0);
  PAPI_shutdown();
  touch_pages(10000);
  pthread_create(&thread, 0, touch_later, 0);
  pthread_join(thread, 0);
  return 0;
}
