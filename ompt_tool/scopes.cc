#include "ompt_tool/scopes.h"

#include <algorithm>

#include "aggregator/record/tool_scope.h"

namespace waitscope::ompt {

void Scopes::reset(record::Thread& thread) {
  thread_ = &thread;
  top_ = bottom_;
}

bool Scopes::grow() {
  const record::ToolScope scope;
  const std::size_t count = 2 * (limit_ - bottom_ + kMostForOneEvent);
  auto* room = static_cast<Scope*>(
      thread_->arena().allocate(count * sizeof(Scope), record::Need::kEssential));
  if (room == nullptr) return false;
  top_ = std::copy(bottom_, top_ + 1, room) - 1;
  bottom_ = room;
  limit_ = room + count - kMostForOneEvent;
  return true;
}

bool Scopes::search(Scope::Kind kind, const void* task, Ticks now) {
  const Scope* found = top_;
  for (; found->kind != kind || (task != nullptr && found->key != task); --found) {
    // A task above an awaited scope has ended unseen, but one above other work is still running.
    const bool is_fence = found->kind == Scope::kTask
                              ? kind >= Scope::kWorksharing && kind <= Scope::kLockWait
                              : found->kind < Scope::kTask;
    if (is_fence) return false;
  }
  while (top_ != found) abandon(now);
  return true;
}

void Scopes::abandon(Ticks now) {
  // Runtimes before LLVM 18 report a failed test of a lock as the start of a wait.
  if (top_->kind == Scope::kLockWait) return close(top_->since);
  // The thread that raises a task's end counts it.
  close(now, top_->kind == Scope::kTask ? 0 : 1);
}

void Scopes::leave_unbalanced(const Scope& scope, Ticks now, std::uint64_t visits) {
  while (thread_->depth() > scope.outer_depth + std::size_t{1}) thread_->leave(now);
  const bool was_too_deep = scope.outer_depth == record::Thread::kMostOpenVisits - 1;
  if (thread_->depth() > scope.outer_depth || was_too_deep) thread_->leave(now, visits);
  // Past the limit a visit is counted on entry, before it is known to be only a piece.
  record::Cell& count = scope.node->visits;
  if (was_too_deep && visits == 0 && !clock::paused() && count.get() > 0)
    count.set(count.get() - 1);
}

}  // namespace waitscope::ompt
