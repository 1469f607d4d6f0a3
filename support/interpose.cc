#include "support/interpose.h"

#include <link.h>

#include <cerrno>
#include <span>

#include "support/file.h"

extern "C" {
[[gnu::visibility("hidden")]] extern waitscope::NextFunction __start_waitscope_next[];
[[gnu::visibility("hidden")]] extern waitscope::NextFunction __stop_waitscope_next[];
}

namespace waitscope {
namespace {

std::span<NextFunction> all_functions() { return {__start_waitscope_next, __stop_waitscope_next}; }

const void* module_of(void* address) {
  dl_find_object found;
  return _dl_find_object(address, &found) == 0 ? found.dlfo_link_map : nullptr;
}

void* find(const NextFunction& next) {
  void* plain = dlsym(RTLD_NEXT, next.name);
  if (next.version == nullptr) return plain;
  // dlvsym passes over another interposer that has no versions, such as a sanitizer.
  void* versioned = dlvsym(RTLD_NEXT, next.name, next.version);
  return module_of(plain) == module_of(versioned) ? versioned : plain;
}

void look_up(NextFunction& next) {
  if (next.address.get() != nullptr) return;
  next.address.set(find(next));
  if (next.address.get() == nullptr) dlerror();
}

// A dlsym that fails allocates a text, which the next one frees. Looking up malloc and free
// together, before the first of those calls, keeps them from recursing.
void look_up_allocator() {
  for (NextFunction& next : all_functions()) {
    if (next.is_allocator) look_up(next);
  }
}

[[gnu::constructor(101)]] void look_up_all() {
  look_up_allocator();
  for (NextFunction& next : all_functions()) look_up(next);
}

}  // namespace

// For calls from the constructors that run before ours.
void* NextFunction::look_up_early() noexcept {
  const int program_errno = errno;
  look_up_allocator();
  look_up(*this);
  errno = program_errno;
  return address.get();
}

bool stands_in_front_of_libc() {
  for (const link_map* loaded = _r_debug.r_map; loaded != nullptr; loaded = loaded->l_next) {
    if (loaded->l_ld == _DYNAMIC) return true;
    if (base_name(loaded->l_name).starts_with("libc.so")) break;
  }
  return false;
}

}  // namespace waitscope
