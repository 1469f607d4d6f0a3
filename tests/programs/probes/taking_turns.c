// Preloaded with one_counter.c. Events that take turns then seem to run half the time, give or take
// a little, as two that share a counter do.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <linux/perf_event.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/types.h>

struct reading {
  uint64_t count, enabled, running;
};

ssize_t read(int file, void* buffer, size_t size) {
  static ssize_t (*next)(int, void*, size_t);
  static __thread unsigned seed = 1;
  if (next == 0) next = dlsym(RTLD_NEXT, "read");
  const ssize_t length = next(file, buffer, size);
  uint64_t id = 0;
  if (length == sizeof(struct reading) && ioctl(file, PERF_EVENT_IOC_ID, &id) == 0) {
    struct reading* reading = buffer;
    *reading = (struct reading){reading->count / 2, 2000000, rand_r(&seed) % 2 ? 999999 : 1000001};
  }
  return length;
}
