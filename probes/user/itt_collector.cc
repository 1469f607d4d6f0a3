// ITT's static stub loads the library that INTEL_LIBITTNOTIFY64 names, and has it fill in a table.
#include <pthread.h>

#include <array>

#include "probes/user/itt_calls.h"
#include "runtime/runtime.h"
#include "support/file.h"
#include "support/interpose.h"

namespace waitscope::user {
namespace {

struct StubCall {
  const char* name;  // Null at the table's end.
  void** function;
  void* first_use;
  void* absent;
  int group;
};

struct Stub {
  std::array<std::uint64_t, 7> magic_version_and_state;
  pthread_mutex_t mutex;
  std::array<void*, 3> library_and_error_handling;
  StubCall* calls;
};

// Runtimes carry stubs of their own, and would do more work for a collector and mark their insides.
bool belongs_to_runtime(const Stub& stub) {
  const record::Module* owner = record::find_module(reinterpret_cast<std::uintptr_t>(&stub));
  return owner != nullptr &&
         (record::is_runtime(owner->role) || base_name(owner->path).starts_with("libtbb"));
}

}  // namespace

// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
WAITSCOPE_EXPORT void __itt_api_init(void* stub_state, int /*groups*/) noexcept {
  const Stub& stub = *static_cast<const Stub*>(stub_state);
  const bool is_served = !belongs_to_runtime(stub) && runtime::ensure_started();
  for (const StubCall* call = stub.calls; call->name != nullptr; ++call) {
    void* function = is_served ? find_itt_call(call->name) : nullptr;
    *call->function = function != nullptr ? function : call->absent;
  }
}

}  // namespace waitscope::user
