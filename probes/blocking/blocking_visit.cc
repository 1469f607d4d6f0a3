#include "probes/blocking/blocking_visit.h"

#include <utility>

#include "aggregator/record/modules.h"

// glibc's longjmp runs these handlers, and no destructor. Its headers have only their type.
extern "C" {
void _pthread_cleanup_push(_pthread_cleanup_buffer*, void (*)(void*), void*) noexcept;
void _pthread_cleanup_pop(_pthread_cleanup_buffer*, int execute) noexcept;
}

namespace waitscope::probes {

bool belongs_to_runtime(const void* return_address) {
  const record::Module* module =
      record::find_module(reinterpret_cast<std::uintptr_t>(return_address) - 1);
  return module != nullptr && record::is_runtime(module->role);
}

void BlockingVisit::begin(record::Thread& thread, record::Node& node, CallTotals& totals) {
  totals_ = &totals;
  _pthread_cleanup_push(
      &on_jump_, [](void* self) { static_cast<BlockingVisit*>(self)->leave(); }, this);
  thread.enter(node, clock::now());
  thread_ = &thread;
}

void BlockingVisit::end() {
  leave();
  _pthread_cleanup_pop(&on_jump_, 0);
}

void BlockingVisit::leave() {
  if (thread_ == nullptr) return;
  const Ticks end = stopped_at_ != 0 ? stopped_at_ : clock::now();
  const Ticks duration = std::exchange(thread_, nullptr)->leave(end).duration();
  totals_->calls.add(1);
  totals_->ticks.add(duration);
  totals_->most_ticks.raise_to(duration);
}

}  // namespace waitscope::probes
