// Preloaded. The kernel then refuses a second event in a group, as when the counters are used up.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <sys/syscall.h>

long syscall(long number, long a, long b, long c, long group, long e, long f) {
  static long (*next)(long, ...);
  if (next == 0) next = dlsym(RTLD_NEXT, "syscall");
  if (number != SYS_perf_event_open || (int)group == -1) return next(number, a, b, c, group, e, f);
  errno = EINVAL;
  return -1;
}
