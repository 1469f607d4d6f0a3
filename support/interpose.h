#pragma once

#include <dlfcn.h>

#include "support/relaxed.h"

// The library exports what is marked so, and nothing else.
#define WAITSCOPE_EXPORT extern "C" __attribute__((visibility("default")))

// The definition of the C function `name` that ours stands in front of.
#define WAITSCOPE_NEXT(name)                                      \
  ([]() __attribute__((always_inline)) {                          \
    static constinit ::waitscope::Relaxed<void*> next;            \
    if (next.get() == nullptr) next.set(dlsym(RTLD_NEXT, #name)); \
    return reinterpret_cast<decltype(&name)>(next.get());         \
  }())
