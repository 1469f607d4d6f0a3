// libomp makes no copy of an undeferred task's firstprivate objects and arrays, and aborts on an
// empty list of dependences, which an iterator over no values gives.
#include <memory>

#include "support/interpose.h"

using Body = void (*)(void*);
using Copier = void (*)(void*, void*);

namespace {

constexpr unsigned kHasDependences = 1 << 3;

// The count is the first word, or the second if the first is zero.
bool is_empty(void** dependences) { return dependences[0] == nullptr && dependences[1] == nullptr; }

template <typename... Rest>
[[gnu::noinline]] void run_on_copy(auto task, Body body, void* data, Copier copier, long bytes,
                                   long alignment, Rest... rest) {
  std::size_t room = bytes + alignment;
  void* copy = __builtin_alloca(room);
  copier(std::align(alignment, bytes, copy, room), data);
  task(body, copy, nullptr, bytes, alignment, false, rest...);
}

}  // namespace

WAITSCOPE_EXPORT void GOMP_task(Body body, void* data, Copier copier, long bytes, long alignment,
                                bool is_deferred, unsigned flags, void** dependences, int priority,
                                void* event) {
  const auto next = WAITSCOPE_NEXT(GOMP_task);
  if ((flags & kHasDependences) != 0 && is_empty(dependences)) flags &= ~kHasDependences;
  if (!is_deferred && copier != nullptr) {
    return run_on_copy(next, body, data, copier, bytes, alignment, flags, dependences, priority,
                       event);
  }
  next(body, data, copier, bytes, alignment, is_deferred, flags, dependences, priority, event);
}

WAITSCOPE_EXPORT void GOMP_taskwait_depend(void** dependences) {
  if (!is_empty(dependences)) WAITSCOPE_NEXT(GOMP_taskwait_depend)(dependences);
}
