// An allocator that never reuses memory, and aborts on a block that is not its own.
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

static const size_t kMark = 0x600dB10c;

void* malloc(size_t size) {
  static _Alignas(16) char pool[64 << 20];
  static _Atomic size_t used;
  const size_t room = (size + 31) / 16 * 16;
  size_t* head = size < 4096 ? (void*)&pool[(used += room) - room]
                             : mmap(0, size + 16, PROT_READ | PROT_WRITE,
                                    MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  head[0] = kMark;
  head[1] = size;
  return head + 2;
}

void free(void* block) {
  if (block != 0 && ((size_t*)block)[-2] != kMark) abort();
}

void* calloc(size_t count, size_t size) { return malloc(count * size); }

void* realloc(void* old, size_t size) {
  free(old);
  const size_t old_size = old == 0 ? 0 : ((size_t*)old)[-1];
  return memcpy(malloc(size), old, old_size < size ? old_size : size);
}
