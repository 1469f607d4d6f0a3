// The hooks of -finstrument-functions. For a function that is not timed they must cost little more
// than empty ones.
#include "aggregator/record/threads.h"
#include "probes/user/functions.h"
#include "probes/user/named_regions.h"
#include "runtime/runtime.h"
#include "runtime/source.h"
#include "support/interpose.h"

namespace waitscope::user {
namespace {

using ThreadFunctions = record::PerThread<Functions>;

constinit CountingSlots no_slots{};

struct HookState {
  CountingSlots* slots = &no_slots;
  // Of the innermost timed visit. Only its own exit, or one from further out, is of interest.
  const void* function = nullptr;
  std::uintptr_t stack = ~std::uintptr_t{0};
  bool is_busy = false;  // The program's signal handlers may be instrumented too.
};

constinit thread_local HookState hook_state;

template <auto step>
[[gnu::noinline]] void take_slowly(const void* function, const void* address, const void* stack) {
  Thread* thread = hook_state.is_busy ? nullptr : runtime::current_thread();
  // MPI's callbacks belong to the call that runs them.
  if (thread == nullptr || profile::is_mpi(thread->current().kind)) return;
  hook_state.is_busy = true;
  std::atomic_signal_fence(std::memory_order_seq_cst);
  NamedRegions* regions = ThreadRegions::get(*thread);
  Functions* functions = ThreadFunctions::get(*thread);
  if (regions != nullptr && functions != nullptr) {
    (functions->*step)(*thread, regions->marks, function,
                       {address, reinterpret_cast<std::uintptr_t>(stack)});
    const Mark* mark = Functions::innermost(*thread, regions->marks);
    hook_state.function = mark == nullptr ? nullptr : Functions::function_of(*mark);
    hook_state.stack = mark == nullptr ? HookState().stack : mark->stack;
    if (functions->slots() != nullptr) hook_state.slots = functions->slots();
  }
  std::atomic_signal_fence(std::memory_order_seq_cst);
  hook_state.is_busy = false;
}

void thread_ends(Thread&) { hook_state = {}; }

void forget_addresses() {
  record::for_each_thread([](const Thread& thread) {
    if (Functions* functions = ThreadFunctions::of(thread)) functions->forget_addresses();
  });
}

WAITSCOPE_SOURCE(functions, .thread_ends = thread_ends, .library_unloaded = forget_addresses);

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
WAITSCOPE_EXPORT [[gnu::aligned(64)]] void __cyg_profile_func_enter(void* function,
                                                                    void*) noexcept {
  const CountingSlot& slot = hook_state.slots->of(function);
  if (slot.function.get() == function) [[likely]] {
    return slot.visits->add(clock::count_step.get());
  }
  take_slowly<&Functions::enter>(function, __builtin_return_address(0), __builtin_dwarf_cfa());
}

WAITSCOPE_EXPORT [[gnu::aligned(64)]] void __cyg_profile_func_exit(void* function, void*) noexcept {
  const void* stack = __builtin_dwarf_cfa();
  if (function != hook_state.function &&
      reinterpret_cast<std::uintptr_t>(stack) <= hook_state.stack) [[likely]] {
    return;
  }
  take_slowly<&Functions::exit>(function, nullptr, stack);
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

}  // namespace waitscope::user
