#include "aggregator/record/frames.h"
#include "ompt_tool/events.h"
#include "ompt_tool/task_word.h"
#include "ompt_tool/waits.h"

namespace waitscope::ompt {
namespace {

using namespace task_word;
namespace notes = record::notes;

// The address in the runtime that it gives for the tasks of every taskloop.
constinit Relaxed<const void*> taskloop_address;

std::uint64_t site_of(const Node& node) {
  const record::Frame* frame = node.frame;
  if (frame == nullptr || frame->module == nullptr) return 0;
  return frame->module->load_bias + frame->offset + 1;
}

[[gnu::noinline]] void create_without_site(OpenMpThread& self, ompt_data_t& task,
                                           const void* address) {
  const Scope& top = self.scopes.top();
  bool is_counted = clock::is_running();
  if (top.kind == Scope::kOtherWork && top.key == address && address != nullptr) {
    if (taskloop_address.get() != address) taskloop_address.set(address);
    task.value = site_of(*top.node);
  } else if (top.kind == Scope::kTask && address != nullptr && address == taskloop_address.get()) {
    auto& creator = *static_cast<ompt_data_t*>(const_cast<void*>(top.key));
    // The creator was counted as the program's task, and its first child takes its place.
    is_counted &= (creator.value & kIsInternal) != 0;
    creator.value |= kIsInternal;
    task.value = creator.value & kSite;
  } else {
    task.value = site_of(self.node_without_address(kTask, address, __builtin_frame_address(0)));
  }
  task.value |= kIsReady;
  if (is_counted) self.membership.tasks_created->add(1);
}

[[gnu::noinline]] void wait_for_dependences(OpenMpThread& self, const void* address) {
  if (!self.scopes.reserve()) return;
  Node& node = self.node_at(kTaskwait, address, __builtin_frame_address(0));
  begin_wait(self, Scope::kTaskWait, node, clock::now());
}

[[gnu::noinline]] void trace_creation(OpenMpThread& self, const ompt_data_t& task) {
  self.thread->trace().add(notes::TaskCreated{notes::task_at(&task), clock::now()});
}

void on_task_create(ompt_data_t*, const ompt_frame_t*, ompt_data_t* task, int flags, int,
                    const void* address) {
  OpenMpThread* self = current();
  if (self == nullptr) return;
  if ((flags & ompt_task_taskwait) != 0) [[unlikely]] {
    return wait_for_dependences(*self, address);
  }
  if (record::is_tracing_now() && (flags & ompt_task_undeferred) == 0) trace_creation(*self, *task);
  if (!is_in_program(address)) [[unlikely]] {
    return create_without_site(*self, *task, address);
  }
  task->value = (reinterpret_cast<std::uintptr_t>(address) & kSite) | kIsReady;
  if (clock::is_running()) self->membership.tasks_created->add(1);
}

[[gnu::always_inline]] inline Node& node_of(const OpenMpThread& self, std::uint64_t word) {
  return self.thread->tree().at_site(*self.membership.node, kTask, site(word));
}

[[gnu::always_inline]] inline void enter(OpenMpThread& self, ompt_data_t& task, Node& node,
                                         Ticks now) {
  if (record::is_tracing_now()) {
    self.thread->trace().mark(
        (task.value & kHasStarted) == 0 ? notes::kTaskStarts : notes::kTaskResumes,
        notes::task_at(&task));
  }
  task.value = (task.value ^ kIsReady) | kHasStarted;
  self.scopes.open(Scope::kTask, node, now, &task, self.own_time(now));
}

[[gnu::noinline]] void start_anywhere(OpenMpThread& self, const ompt_data_t* prior,
                                      ompt_data_t& task) {
  if (!self.scopes.reserve()) return;
  const Ticks now = clock::now();
  // The last piece of an untied task raises no end if an earlier piece's thread is slow to let go.
  while (self.scopes.top().kind == Scope::kTask && self.scopes.top().key != prior &&
         prior != &task) {
    self.scopes.abandon(now);
  }
  if (self.scopes.top().is_wait()) charge_short_gap(self, now);
  Node& node = node_of(self, task.value);
  self.membership.latest_task = {task.value & kSite, &node};
  enter(self, task, node, now);
}

// The quick way is for a task that runs where it is created, like the one before it.
[[gnu::always_inline]] inline void start(OpenMpThread& self, const ompt_data_t* prior,
                                         ompt_data_t& task) {
  const Scope& top = self.scopes.top();
  if (prior == &task && top.is_task(&task)) [[unlikely]] {
    task.value ^= kIsReady;
    return;
  }
  const auto [site, node] = self.membership.latest_task;
  if (site != (task.value & kSite) || top.is_wait() ||
      (top.kind == Scope::kTask && top.key != prior) || !self.scopes.has_room() ||
      clock::needs_slow_read.get()) [[unlikely]] {
    return start_anywhere(self, prior, task);
  }
  enter(self, task, *node, clock::read_cycle_counter());
}

// Of the task on top, so far.
[[gnu::always_inline]] inline Ticks size_of(const OpenMpThread& self, std::uint64_t word,
                                            Ticks now) {
  const Ticks piece = clock::elapsed(self.scopes.top().own_start, self.own_time(now));
  return __builtin_expect(word >> kTimeShift == 0, 1) ? piece : piece + earlier_time(word);
}

[[gnu::always_inline]] inline void leave(OpenMpThread& self, Ticks now, std::uint64_t visits) {
  self.wind_back(self.scopes.top(), now);
  Scope& outer = self.scopes.below_top();
  if (outer.is_wait()) [[unlikely]] {
    resume_wait(self, outer, now);
  }
  self.scopes.close(now, visits);
}

[[gnu::always_inline]] inline void count_size(const Node& node, Ticks time) {
  const std::uint64_t nanoseconds =
      time * constants.scaled_nanoseconds_per_tick >> Constants::kScaleShift;
  // The processor foresees a branch, but would hold up the next task for an address that depends
  // on the clock.
  if (nanoseconds < std::uint64_t{2} << names::kFirstTaskSize) [[likely]] {
    return node.details[names::kFirstTaskSize].add(1);
  }
  const unsigned index = std::bit_width(nanoseconds) - 1;
  node.details[std::min(index, names::kTaskSizeCount - 1)].add(1);
}

[[gnu::noinline]] void suspend(OpenMpThread& self, ompt_data_t& task) {
  // A thread that is alone takes the task up again at once, so the visit stays open.
  if (self.membership.size == 1 && self.scopes.top().is_task(&task)) {
    task.value |= kIsReady;
    return;
  }
  const Ticks now = clock::now();
  if (!self.scopes.unwind_to_task(&task, now)) return self.odd_events.add(1);
  task.value = with_earlier_time(task.value, size_of(self, task.value, now)) | kIsReady;
  if (clock::is_running()) self.scopes.top().node->details[kSuspensions].add(1);
  leave(self, now, 0);
}

[[gnu::noinline]] void finish_slowly(OpenMpThread& self, const ompt_data_t& task) {
  const Ticks now = clock::now();
  const std::uint64_t word = task.value;
  const bool is_counted =
      (word & (kHasStarted | kIsInternal)) == kHasStarted && clock::is_running();
  // Without the second bit, it was cancelled before it started.
  bool lacks_traced_end = (word & (kIsReady | kHasStarted)) != 0;
  if (self.scopes.unwind_to_task(&task, now)) {
    lacks_traced_end = (word & kIsInternal) != 0;
    if (is_counted) count_size(*self.scopes.top().node, size_of(self, word, now));
    leave(self, now, (word & kIsInternal) == 0 ? 1 : 0);
  } else if (is_counted) {
    // Another thread ran its last piece. One that was cancelled before it started is no visit.
    Node& node = node_of(self, word);
    node.visits.add(1);
    count_size(node, earlier_time(word));
  }
  if (lacks_traced_end && record::is_tracing_now()) {
    self.thread->trace().add(notes::TaskEnded{{notes::task_at(&task), now}});
  }
}

[[gnu::always_inline]] inline void finish(OpenMpThread& self, const ompt_data_t& task) {
  const std::uint64_t word = task.value;
  if (!self.scopes.top().is_task(&task) || (word & kIsInternal) != 0 ||
      clock::needs_slow_read.get()) [[unlikely]] {
    return finish_slowly(self, task);
  }
  const Ticks now = clock::read_cycle_counter();
  count_size(*self.scopes.top().node, size_of(self, word, now));
  leave(self, now, 1);
}

// In a cancelled taskgroup, libomp also says this where it only puts an untied task aside.
[[gnu::noinline]] void cancel(OpenMpThread& self, ompt_data_t& task) {
  finish_slowly(self, task);
  task.value &= ~(kIsReady | kHasStarted);
}

[[gnu::noinline]] void end_wait_for_dependences(OpenMpThread& self) {
  end_task_wait(self, clock::now());
}

void on_task_schedule(ompt_data_t* prior, ompt_task_status_t status, ompt_data_t* next) {
  OpenMpThread* self = current();
  if (self == nullptr) return;
  if (status == ompt_task_switch || status == ompt_task_yield) {
    // An untied task is put aside by a switch back to a task that is running already.
    return (next->value & kIsReady) != 0 ? start(*self, prior, *next) : suspend(*self, *prior);
  }
  if (status == ompt_task_cancel && next != nullptr) [[unlikely]] {
    return cancel(*self, *prior);
  }
  // Only the fulfilling of events and the ends of waits have no next task.
  if (next != nullptr) return finish(*self, *prior);
  if (status == ompt_taskwait_complete) end_wait_for_dependences(*self);
}

}  // namespace

void subscribe_to_tasks(Subscriber subscribe) {
  subscribe(ompt_callback_task_create, on_task_create);
  subscribe(ompt_callback_task_schedule, on_task_schedule);
}

}  // namespace waitscope::ompt
