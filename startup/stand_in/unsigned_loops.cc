// libomp skips a loop whose unsigned 64-bit variable counts down. Its signed entries run it.
#include "support/interpose.h"

using Unsigned = unsigned long long;

#define CHUNKED_LOOP(kind)                                                                         \
  extern "C" bool GOMP_loop_##kind##_start(long, long, long, long, Unsigned*, Unsigned*);          \
  WAITSCOPE_EXPORT bool GOMP_loop_ull_##kind##_start(bool is_up, Unsigned begin, Unsigned end,     \
                                                     Unsigned step, Unsigned chunk,                \
                                                     Unsigned* from, Unsigned* to) {               \
    if (!is_up) return GOMP_loop_##kind##_start(begin, end, step, chunk, from, to);                \
    return WAITSCOPE_NEXT(GOMP_loop_ull_##kind##_start)(is_up, begin, end, step, chunk, from, to); \
  }
#define RUNTIME_LOOP(kind)                                                                     \
  extern "C" bool GOMP_loop_##kind##_start(long, long, long, Unsigned*, Unsigned*);            \
  WAITSCOPE_EXPORT bool GOMP_loop_ull_##kind##_start(                                          \
      bool is_up, Unsigned begin, Unsigned end, Unsigned step, Unsigned* from, Unsigned* to) { \
    if (!is_up) return GOMP_loop_##kind##_start(begin, end, step, from, to);                   \
    return WAITSCOPE_NEXT(GOMP_loop_ull_##kind##_start)(is_up, begin, end, step, from, to);    \
  }
CHUNKED_LOOP(static)
CHUNKED_LOOP(dynamic)
CHUNKED_LOOP(guided)
CHUNKED_LOOP(nonmonotonic_dynamic)
CHUNKED_LOOP(nonmonotonic_guided)
CHUNKED_LOOP(ordered_static)
CHUNKED_LOOP(ordered_dynamic)
CHUNKED_LOOP(ordered_guided)
RUNTIME_LOOP(runtime)
RUNTIME_LOOP(nonmonotonic_runtime)
RUNTIME_LOOP(maybe_nonmonotonic_runtime)
RUNTIME_LOOP(ordered_runtime)
