#include <utility>

#include "ompt_tool/events.h"
#include "ompt_tool/held_locks.h"
#include "ompt_tool/openmp_thread.h"
#include "runtime/runtime.h"

namespace waitscope::ompt {
namespace {

// The latest test of a lock, unless it has succeeded: the runtime says nothing when one fails.
struct FailedTest {
  ompt_wait_id_t lock;
  const Node* node;
  Ticks time;
  Ticks nested_ticks;  // Of the enclosing node, which shows whether any region has come between.
  bool was_counted;
};

struct LockState {
  FailedTest failed_test;
  HeldLocks held;
  bool has_forgotten;
};

LockState* lock_state(const OpenMpThread& self) {
  return record::PerThread<LockState>::get(*self.thread);
}

constexpr bool is_test(ompt_mutex_t kind) {
  return kind == ompt_mutex_test_lock || kind == ompt_mutex_test_nest_lock;
}

// Null for the locks of the API.
constexpr const Region* construct_of(ompt_mutex_t kind) {
  return kind == ompt_mutex_critical  ? &kCritical
         : kind == ompt_mutex_ordered ? &kOrdered
         : kind == ompt_mutex_atomic  ? &kAtomic
                                      : nullptr;
}

// A thread that does nothing but test one lock is waiting for it.
void test(const OpenMpThread& self, Node& node, ompt_wait_id_t lock) {
  LockState* state = lock_state(self);
  if (state == nullptr) return;
  record::Thread& thread = *self.thread;
  const Ticks now = clock::now();
  const FailedTest& last = state->failed_test;
  const bool is_spinning = last.node == &node && last.lock == lock &&
                           now - last.time < constants.short_gap &&
                           last.nested_ticks == thread.current().nested_ticks.get();
  thread.enter(node, is_spinning ? last.time : now);
  if (is_spinning) self.charge(kLockWait, last.time, now);
  thread.leave(now);
  state->failed_test = {lock, &node, now, thread.current().nested_ticks.get(), clock::is_running()};
  if (state->failed_test.was_counted) node.details[kContended].add(1);
}

void on_acquire(ompt_mutex_t kind, unsigned, unsigned, ompt_wait_id_t lock, const void* address) {
  OpenMpThread* self = current_with_room();
  if (self == nullptr) return;
  if (self->scopes.top().kind == Scope::kLockWait) [[unlikely]] {
    const Ticks failed_test = self->scopes.top().since;
    self->scopes.close(failed_test);
    self->scopes.close(failed_test);
  }
  const Region* construct = construct_of(kind);
  const Region& region = construct != nullptr ? *construct : is_test(kind) ? kTestLock : kLock;
  Node& node = self->node_at(region, address, __builtin_frame_address(0));
  if (is_test(kind)) return test(*self, node, lock);
  Node& wait = self->thread->tree().at_site(node, kLockWait);
  const Ticks now = clock::now();
  self->scopes.open(Scope::kLock, node, now);
  self->scopes.open(Scope::kLockWait, wait, now);
}

// Ends a wait or a test, and gives the lock's node.
[[gnu::always_inline]] inline const Node* end_attempt(OpenMpThread& self, bool is_construct,
                                                      Ticks now) {
  if (self.scopes.top().kind != Scope::kLockWait) {
    LockState* state = lock_state(self);
    if (state == nullptr || state->failed_test.node == nullptr) return nullptr;
    const FailedTest test = std::exchange(state->failed_test, {});
    record::Cell& failures = test.node->details[kContended];
    if (test.was_counted) failures.set(failures.get() - 1);
    return test.node;
  }
  const Ticks waited = clock::elapsed(self.scopes.top().since, now);
  self.time_of_others += waited;
  self.scopes.close(now);
  Scope& lock = self.scopes.top();
  const Node* node = lock.node;
  if (waited > constants.uncontended) node->details[kContended].add(1);
  lock.since = now;
  if (!is_construct) self.scopes.close(now);
  return node;
}

void on_acquired(ompt_mutex_t kind, ompt_wait_id_t lock, const void*) {
  OpenMpThread* self = current();
  if (self == nullptr) return;
  const Ticks now = clock::now();
  if (record::is_tracing_now()) self->thread->trace().add(record::notes::Lock{lock, now, false});
  const bool is_construct = construct_of(kind) != nullptr;
  const Node* node = end_attempt(*self, is_construct, now);
  if (is_construct || node == nullptr) return;
  LockState* state = lock_state(*self);
  if (state == nullptr || state->held.add({lock, node, now}) || state->has_forgotten) return;
  state->has_forgotten = true;
  runtime::notice("openmp-many-locks",
                  "A thread held over 256 OpenMP locks at once, and the hold time of the others is "
                  "left out. Waiting for them is measured.");
}

// A nested lock is held from its first acquisition to its last release.
void on_nest_lock(ompt_scope_endpoint_t endpoint, ompt_wait_id_t, const void*) {
  OpenMpThread* self = current();
  if (self != nullptr && endpoint == ompt_scope_begin) end_attempt(*self, false, clock::now());
}

void on_released(ompt_mutex_t kind, ompt_wait_id_t lock, const void*) {
  OpenMpThread* self = current();
  if (self == nullptr) return;
  const Ticks now = clock::now();
  if (record::is_tracing_now()) self->thread->trace().add(record::notes::Lock{lock, now, true});
  if (construct_of(kind) != nullptr) {
    if (!self->scopes.unwind_to(Scope::kLock, now)) return self->odd_events.add(1);
    const Scope& scope = self->scopes.top();
    scope.node->details[kHoldTime].add(clock::elapsed(scope.since, now));
    return self->scopes.close(now);
  }
  LockState* state = lock_state(*self);
  if (state == nullptr) return;
  const HeldLocks::Hold hold = state->held.take(lock);
  if (hold.node != nullptr) hold.node->details[kHoldTime].add(clock::elapsed(hold.since, now));
}

}  // namespace

void subscribe_to_locks(Subscriber subscribe) {
  subscribe(ompt_callback_mutex_acquire, on_acquire);
  subscribe(ompt_callback_mutex_acquired, on_acquired);
  subscribe(ompt_callback_nest_lock, on_nest_lock);
  subscribe(ompt_callback_mutex_released, on_released);
}

}  // namespace waitscope::ompt
