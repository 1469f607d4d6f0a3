/* Marks regions of a C or C++ program for Waitscope, and pauses its measurement.
 *
 * There is nothing to link. Without the tool each call tests one flag, and with
 * WAITSCOPE_DISABLE defined it is compiled away.
 */
#ifndef WAITSCOPE_H
#define WAITSCOPE_H

#include <dlfcn.h>
#include <stddef.h>

#define WAITSCOPE_INLINE_ \
  static __inline__ __attribute__((always_inline, no_instrument_function, unused))

typedef void (*waitscope_entry_)(const char*, size_t);

/* The tool is looked for at run time, since the linker settles weak symbols too early in a program
 * that is not position-independent. */
static __attribute__((noinline, cold, no_instrument_function, unused)) int waitscope_find_(
    const char* symbol, waitscope_entry_* entry) {
  void* address = dlsym(NULL, symbol); /* NOLINT(modernize-use-nullptr) */
  waitscope_entry_ function;
  if (!address) {
    dlerror(); /* The failure must not be taken for one of the program's. */
    return -1;
  }
  __builtin_memcpy(&function, &address, sizeof function);
  __atomic_store_n(entry, function, __ATOMIC_RELAXED);
  return 1;
}

/* The empty statement at the end keeps the call from becoming a jump, which would hide its line. */
#ifdef WAITSCOPE_DISABLE
#define WAITSCOPE_CALL_(symbol, text) (void)(text)
#else
#define WAITSCOPE_CALL_(symbol, text)                                  \
  static waitscope_entry_ entry;                                       \
  static int found;                                                    \
  int state = __atomic_load_n(&found, __ATOMIC_ACQUIRE);               \
  if (state == 0) {                                                    \
    state = waitscope_find_(symbol, &entry);                           \
    __atomic_store_n(&found, state, __ATOMIC_RELEASE);                 \
  }                                                                    \
  if (state > 0) {                                                     \
    waitscope_entry_ call = __atomic_load_n(&entry, __ATOMIC_RELAXED); \
    call(text, (text) ? __builtin_strlen(text) : 0);                   \
  }                                                                    \
  __asm__ __volatile__("")
#endif

/* A region begins and ends on one thread, and regions nest. The name is copied. */
WAITSCOPE_INLINE_ void waitscope_begin(const char* name) {
  WAITSCOPE_CALL_("waitscope_tool_begin", name);
}

WAITSCOPE_INLINE_ void waitscope_end(const char* name) {
  WAITSCOPE_CALL_("waitscope_tool_end", name);
}

/* These two apply to all threads of the calling process, and do not nest. */
WAITSCOPE_INLINE_ void waitscope_pause(void) {
  const char* nothing = "";
  WAITSCOPE_CALL_("waitscope_tool_pause", nothing);
}

WAITSCOPE_INLINE_ void waitscope_resume(void) {
  const char* nothing = "";
  WAITSCOPE_CALL_("waitscope_tool_resume", nothing);
}

#ifdef __cplusplus

namespace waitscope {

/* A region that lasts as long as this object. The name must last as long, too. */
class Region {
 public:
  __attribute__((always_inline, no_instrument_function)) explicit Region(const char* name)
      : name_(name) {
    waitscope_begin(name_);
  }
  __attribute__((always_inline, no_instrument_function)) ~Region() { waitscope_end(name_); }

 private:
  Region(const Region&);
  Region& operator=(const Region&);

  const char* name_;
};

} /* namespace waitscope */

#define WAITSCOPE_JOIN_(a, b) a##b
#define WAITSCOPE_VARIABLE_(number) WAITSCOPE_JOIN_(waitscope_region_, number)

/* A region from here to the end of the enclosing block. */
#define WAITSCOPE_REGION(name) const ::waitscope::Region WAITSCOPE_VARIABLE_(__COUNTER__)(name)

#endif

#endif
