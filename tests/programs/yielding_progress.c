// MPICH polls without ever yielding, so ranks that share a core crawl. Tests preload this.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <sched.h>

typedef unsigned (*Progress)(void*);

unsigned ucp_worker_progress(void* worker) {
  static Progress next;
  static __thread unsigned idle_polls;
  if (!next) next = (Progress)dlsym(dlopen("libucp.so.0", RTLD_LAZY | RTLD_NOLOAD), __func__);
  const unsigned events = next(worker);
  idle_polls = events ? 0 : idle_polls + 1;
  if (idle_polls % 64 == 63) sched_yield();
  return events;
}
