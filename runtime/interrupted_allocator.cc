#include "runtime/interrupted_allocator.h"

#include <unwind.h>

#include <cstdlib>

#include "aggregator/record/modules.h"

extern "C" {
[[gnu::visibility("default")]] decltype(malloc) __libc_malloc;
[[gnu::visibility("default")]] decltype(calloc) __libc_calloc;
[[gnu::visibility("default")]] decltype(realloc) __libc_realloc;
[[gnu::visibility("default")]] decltype(aligned_alloc) __libc_memalign;
[[gnu::visibility("default")]] decltype(free) __libc_free;
}

namespace waitscope::runtime {
namespace {

struct Search {
  bool is_past_signal = false;
  bool found = false;
};

_Unwind_Reason_Code look_at_frame(_Unwind_Context* context, void* state) {
  Search& search = *static_cast<Search*>(state);
  int was_interrupted = 0;
  const std::uintptr_t address = _Unwind_GetIPInfo(context, &was_interrupted);
  search.is_past_signal |= was_interrupted != 0;
  if (!search.is_past_signal) return _URC_NO_REASON;

  const auto is_one_of = [start = _Unwind_GetRegionStart(context)](auto*... functions) {
    return ((start == reinterpret_cast<_Unwind_Ptr>(functions)) || ...);
  };
  search.found =
      is_one_of(__libc_malloc, __libc_calloc, __libc_realloc, __libc_memalign, __libc_free);
  // Only libc's frames matter, and other code may have unwind tables that crash libgcc.
  const record::Module* module = record::find_module(address);
  const bool is_in_libc = module != nullptr && module->role == record::ModuleRole::kSystem;
  return is_in_libc && !search.found ? _URC_NO_REASON : _URC_NORMAL_STOP;
}

}  // namespace

// libgcc's unwinder, since it tells where each frame's function starts.
bool has_interrupted_allocator() noexcept {
  Search search;
  _Unwind_Backtrace(look_at_frame, &search);
  return search.found;
}

}  // namespace waitscope::runtime
