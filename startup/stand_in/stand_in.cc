// A library with libgomp's soname and symbol versions that loads libomp, so that the real libgomp
// is never loaded: its constructor would bind the process to one core before libomp counts them.
//
// A program gets it only if libomp serves all its libraries. The entries here are for a library
// that is loaded later and needs more, which would otherwise fail to load.
#include <dlfcn.h>
#include <sched.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "support/interpose.h"

namespace {

// Every entry takes integers and pointers alone, so passing on this many words passes on them all.
#define WORDS(type)                                                                               \
  type a, type b, type c, type d, type e, type f, type g, type h, type i, type j, type k, type l, \
      type m, type n, type o, type p
using Entry = long (*)(WORDS(long));

void* load_libgomp_apart() {
  cpu_set_t cores;
  const bool has_cores = sched_getaffinity(0, sizeof cores, &cores) == 0;
  void* libgomp = dlmopen(LM_ID_NEWLM, "libgomp.so.1", RTLD_LAZY);
  if (has_cores) sched_setaffinity(0, sizeof cores, &cores);
  return libgomp;
}

// libomp has many of the routines under another version. A setter's 8-byte Fortran integer also
// reads as a 4-byte one.
void* find_in_libomp(const char* name) {
  if (std::strncmp(name, "omp_", 4) != 0) return nullptr;
  char plain[64];
  std::snprintf(plain, sizeof plain, "%s", name);
  char* wide = std::strstr(plain, "_8_");
  if (wide != nullptr && std::strncmp(name, "omp_set_", 8) == 0) wide[1] = '\0';
  return dlvsym(RTLD_DEFAULT, plain, "VERSION");
}

Entry find(const char* name) {
  void* entry = find_in_libomp(name);
  if (entry != nullptr) return reinterpret_cast<Entry>(entry);
  std::fprintf(stderr,
               "waitscope: warning: a library that was loaded late calls %s, which libomp lacks. "
               "Set WAITSCOPE_LIBGOMP=keep for this program.\n",
               name);
  static void* const libgomp = load_libgomp_apart();
  entry = libgomp == nullptr ? nullptr : dlsym(libgomp, name);
  if (entry == nullptr) std::abort();
  return reinterpret_cast<Entry>(entry);
}

}  // namespace

#define FORWARD(name)                       \
  WAITSCOPE_EXPORT long name(WORDS(long)) { \
    static const Entry entry = find(#name); \
    return entry(WORDS());                  \
  }
#include "startup/stand_in/lacking_entries.inc"

// Runs the body once, as the one team that libomp's omp_get_num_teams then tells of.
WAITSCOPE_EXPORT bool GOMP_teams4(unsigned, unsigned, unsigned, bool is_first) { return is_first; }

// Tells this library from the real one.
WAITSCOPE_EXPORT void waitscope_libgomp_stand_in() {}
