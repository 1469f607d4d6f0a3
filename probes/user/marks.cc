#include "probes/user/marks.h"

#include "runtime/runtime.h"

namespace waitscope::user {

std::size_t Marks::find(const Thread& thread, const Marked& what) {
  for (std::size_t depth = thread.depth(); depth > 0; --depth) {
    const Mark* mark = at(thread, depth);
    if (mark != nullptr && mark->what == &what && !mark->has_ended) return depth;
  }
  return 0;
}

bool Marks::close(Thread& thread, std::size_t depth, Ticks now) {
  const std::size_t top = thread.depth();
  for (std::size_t inner = depth + 1; inner <= top; ++inner) {
    if (at(thread, inner) != nullptr) continue;
    marks_[depth].has_ended = has_ended_marks_ = true;
    return false;
  }
  while (thread.depth() > depth) thread.leave(now, 0);
  thread.leave(now);
  for (; depth < top; ++depth) {
    Mark& mark = marks_[depth] = marks_[depth + 1];
    mark.node = &thread.tree().at_site(thread.current(), *mark.what->region, mark.site);
    thread.enter(*mark.node, now);
  }
  return true;
}

void Marks::close_ended_slowly(Thread& thread) {
  has_ended_marks_ = false;
  for (std::size_t depth = thread.depth(); depth > 0; --depth) {
    const Mark* mark = at(thread, depth);
    if (mark != nullptr && mark->has_ended) close(thread, depth, clock::now());
  }
}

void Marks::count_only(const Mark& mark) {
  static_assert(kMostDepth == 500);
  static constinit Relaxed<bool> has_told;
  mark.node->visits.add(clock::count_step.get());
  mark.node->least_ticks.lower_to(0);
  ++mark.what->too_deep;
  if (has_told.get()) return;
  has_told.set(true);
  runtime::notice("user-nesting",
                  "User regions or instrumented functions were nested over 500 deep. Deeper visits "
                  "are counted, and their time is with the ones around them.");
}

}  // namespace waitscope::user
