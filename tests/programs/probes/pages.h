#pragma once

#include <sys/mman.h>
#include <unistd.h>

// Causes exactly this many page faults.
static inline __attribute__((always_inline)) void touch_pages(long count) {
  const long page = sysconf(_SC_PAGESIZE);
  volatile char* memory =
      mmap(0, count * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  madvise((void*)memory, count * page, MADV_NOHUGEPAGE);
  for (long i = 0; i < count; ++i) memory[i * page] = 1;
  munmap((void*)memory, count * page);
}
