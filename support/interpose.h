#pragma once

#include <dlfcn.h>

#include <string_view>

#include "support/relaxed.h"

namespace waitscope {

// A function that one of ours stands in front of. All are looked up as the library loads, since a
// later dlsym would free the text of the program's dlerror(), and is unsafe in a signal handler.
struct alignas(32) NextFunction {
  constexpr NextFunction(const char* name, const char* version)
      : name(name),
        version(version),
        is_allocator(std::string_view(name) == "free" ||
                     std::string_view(name).ends_with("alloc")) {}

  const char* name;
  const char* version;  // Null for the default one.
  bool is_allocator;
  Relaxed<void*> address;

  [[gnu::always_inline]] void* get() {
    void* known = address.get();
    return __builtin_expect(known != nullptr, 1) ? known : look_up_early();
  }

  [[gnu::cold]] void* look_up_early() noexcept;
};

// Whether the program's calls to libc reach ours: not if the library came by dlopen.
bool stands_in_front_of_libc();

}  // namespace waitscope

// The library exports what is marked so, and nothing else.
#define WAITSCOPE_EXPORT extern "C" __attribute__((visibility("default")))

// Not for use in templates or in inline functions of a header, whose statics get no such section.
#define WAITSCOPE_NEXT_SYMBOL(Pointer, name, version)                                            \
  reinterpret_cast<Pointer>(([]() __attribute__((always_inline)) {                               \
    [[gnu::section("waitscope_next")]] static constinit ::waitscope::NextFunction next{name,     \
                                                                                       version}; \
    return next.get();                                                                           \
  }()))

// The definition of the C function `name` that ours stands in front of.
#define WAITSCOPE_NEXT(name) WAITSCOPE_NEXT_SYMBOL(decltype(&name), #name, nullptr)

// Begins the definition of the symbol `name`, whatever libc's headers make of that word: they have
// inline bodies, macros and redirections for many.
#define WAITSCOPE_INTERPOSE(Result, name, parameters)                  \
  WAITSCOPE_EXPORT Result interposed_##name parameters __asm__(#name); \
  Result interposed_##name parameters

// The next definition of such a symbol.
#define WAITSCOPE_INTERPOSED(name) \
  WAITSCOPE_NEXT_SYMBOL(decltype(&interposed_##name), #name, nullptr)

// Takes the brackets off a list of parameters or arguments.
#define WAITSCOPE_UNPACK(...) __VA_ARGS__
