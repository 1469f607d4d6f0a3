// Preloaded. A PAPI that does not know the processor turns off the kernel's own events too, unless
// it takes them for the processor's.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stddef.h>
#include <string.h>

// The head of libpfm's pfm_pmu_info_t.
struct pmu_info {
  const char* name;
  const char* description;
  size_t size;
  int pmu, type, events, first_event, most_encodings, counters;
};

int pfm_get_pmu_info(int pmu, struct pmu_info* info) {
  int (*next)(int, struct pmu_info*) =
      dlsym(dlopen("libpfm.so.4", RTLD_NOW | RTLD_NOLOAD), "pfm_get_pmu_info");
  const int result = next(pmu, info);
  if (result == 0 && strcmp(info->name, "perf") == 0) {
    info->type = 1;
    info->counters = 8;
  }
  return result;
}
