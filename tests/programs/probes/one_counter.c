// Preloaded. The kernel then seems to have one counter: it offers a hardware event, which PAPI
// probes for, and refuses a second event in a group.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <linux/perf_event.h>
#include <sys/syscall.h>

long syscall(long number, struct perf_event_attr* event, long b, long c, long group, long e,
             long f) {
  static long (*next)(long, ...);
  if (next == 0) next = dlsym(RTLD_NEXT, "syscall");
  if (number != SYS_perf_event_open) return next(number, event, b, c, group, e, f);
  if ((int)group != -1) {
    errno = EINVAL;
    return -1;
  }
  struct perf_event_attr offered = *event;
  if (offered.type == PERF_TYPE_HARDWARE) {
    offered.type = PERF_TYPE_SOFTWARE;
    offered.config = PERF_COUNT_SW_TASK_CLOCK;
  }
  return next(number, &offered, b, c, group, e, f);
}
