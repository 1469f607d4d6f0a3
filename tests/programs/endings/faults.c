// Preloaded after Waitscope, it fails the tool's calls and leaves the program's alone.
// FAULT is "malloc", "mmap" or "write"; calls FAULT_FROM to FAULT_TO fail, on FAULT_RANK or on all.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

void* __libc_malloc(size_t bytes);

static long number(const char* variable, long fallback) {
  const char* text = getenv(variable);
  return text ? strtol(text, NULL, 10) : fallback;
}

static int is_due(const char* kind) {
  static _Atomic long calls;
  const char* fault = getenv("FAULT");
  const long rank = number("PMI_RANK", 0);
  if (!fault || strcmp(fault, kind) != 0 || number("FAULT_RANK", rank) != rank) return 0;
  const long call = calls++;
  return call >= number("FAULT_FROM", 0) && call <= number("FAULT_TO", call);
}

static int is_in_tool(void* address) {
  struct dl_find_object object;
  return _dl_find_object(address, &object) == 0 &&
         strstr(object.dlfo_link_map->l_name, "libwaitscope");
}

void* malloc(size_t bytes) {
  if (!is_in_tool(__builtin_return_address(0)) || !is_due("malloc")) return __libc_malloc(bytes);
  errno = ENOMEM;
  return NULL;
}

// The tool maps its pages by system call.
long syscall(long call, ...) {
  static long (*next)(long, ...);
  if (!next) next = (long (*)(long, ...))dlsym(RTLD_NEXT, "syscall");
  if (call == SYS_mmap && is_in_tool(__builtin_return_address(0)) && is_due("mmap")) {
    errno = ENOMEM;
    return -1;
  }
  long words[6];
  va_list arguments;
  va_start(arguments, call);
  for (int i = 0; i < 6; ++i) words[i] = va_arg(arguments, long);
  va_end(arguments);
  return next(call, words[0], words[1], words[2], words[3], words[4], words[5]);
}

ssize_t write(int file, const void* bytes, size_t count) {
  char link[64], path[4096] = "";
  snprintf(link, sizeof link, "/proc/self/fd/%d", file);
  if (readlink(link, path, sizeof path - 1) < 0 || !strstr(path, ".wsp")) {
    return syscall(SYS_write, file, bytes, count);
  }
  // In small pieces, so that the disk can fill up in the middle of a small profile.
  if (!is_due("write")) return syscall(SYS_write, file, bytes, count < 256 ? count : 256);
  errno = ENOSPC;
  return -1;
}
