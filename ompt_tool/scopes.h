#pragma once

#include "aggregator/record/thread.h"

namespace waitscope::ompt {

using record::Node;

// A construct that a thread is in, and with it one open visit.
struct Scope {
  // Constructs never pair across the first three.
  enum Kind : std::uint32_t {
    kOutside,
    kRegion,
    kTask,
    kWorksharing,  // Ends at the next barrier at the latest; GCC's code may raise no end.
    kOtherWork,
    kLock,
    kLockWait,
    kTaskWait,
    kBarrier,
  };

  Kind kind;
  std::uint32_t outer_depth;  // The thread's, before the visit.
  Node* node;
  Ticks since;      // Its start; for a wait, the end of the last task run there.
  const void* key;  // A task's data; the address of a taskloop or of a loop that hands out chunks.
  Ticks own_start;  // Of a task or wait, on OpenMpThread::own_time.

  bool is_task(const void* task) const { return kind == kTask && key == task; }
  bool is_wait() const { return kind >= kTaskWait; }
};

// Pairs the ends of constructs with their beginnings, and keeps the thread's visits balanced when
// the runtime leaves out an end or the program leaves a region of its own open.
class Scopes {
 public:
  Scopes() = default;
  Scopes(const Scopes&) = delete;

  void reset(record::Thread& thread);

  Scope& top() const { return *top_; }
  Scope& below_top() const { return top_[-1]; }
  bool is_empty() const { return top_->kind == Scope::kOutside; }

  // For the scopes that one event may open. reserve() fails only if the kernel gives no memory.
  bool has_room() const { return top_ < limit_; }
  [[gnu::always_inline]] bool reserve() { return __builtin_expect(has_room(), 1) || grow(); }

  // Opening and closing are best done last in an event, where their rare cases are tail calls.
  [[gnu::always_inline]] void open(Scope::Kind kind, Node& node, Ticks now,
                                   const void* key = nullptr, Ticks own_start = 0) {
    record::Thread& thread = *thread_;
    *++top_ = {kind, static_cast<std::uint32_t>(thread.depth()), &node, now, key, own_start};
    thread.enter(node, now);
  }

  [[gnu::always_inline]] void close(Ticks now, std::uint64_t visits = 1) {
    const Scope& scope = *top_--;
    if (thread_->depth() != scope.outer_depth + std::size_t{1}) [[unlikely]] {
      return leave_unbalanced(scope, now, visits);
    }
    thread_->leave(now, visits);
  }

  // Closes what lies inside the innermost scope of this kind, and says whether there is one. Only
  // the search for a region leaves the current task.
  [[gnu::always_inline]] bool unwind_to(Scope::Kind kind, Ticks now) {
    return __builtin_expect(top_->kind == kind, 1) || search(kind, nullptr, now);
  }

  bool unwind_to_task(const void* task, Ticks now) {
    return top_->is_task(task) || search(Scope::kTask, task, now);
  }

  // Closes a scope whose end was never raised.
  void abandon(Ticks now);

 private:
  static constexpr std::size_t kMostForOneEvent = 2;

  bool grow();
  bool search(Scope::Kind kind, const void* task, Ticks now);
  void leave_unbalanced(const Scope& scope, Ticks now, std::uint64_t visits);

  std::array<Scope, 16> first_room_{};
  Scope* bottom_ = first_room_.data();
  Scope* top_ = bottom_;
  Scope* limit_ = bottom_ + first_room_.size() - kMostForOneEvent;
  record::Thread* thread_ = nullptr;
};

}  // namespace waitscope::ompt
