#pragma once

#include <array>

#include "aggregator/record/thread.h"

namespace waitscope::user {

using record::Node;
using record::Thread;

// One thread's record of a user region or an instrumented function.
struct Marked {
  const record::Region* region;
  std::uint64_t too_deep;  // Open visits that were only counted.
};

// An open visit of one.
struct Mark {
  Node* node;
  Marked* what;
  const void* site;
  std::uintptr_t stack;  // For a function: where on the stack it called the hook, and from where.
  const void* hook_call;
  bool has_ended;
};

// The visits that the program itself opens, by their depth among the thread's. The program may end
// them in any order or never, and other sources close them with their own regions, so the thread's
// visits are the truth, and a mark holds only while its node is open at its depth.
class Marks {
 public:
  // Far below the thread's own limit, so that there is always room for MPI and OpenMP.
  static constexpr std::size_t kMostDepth = 500;

  // Null unless the visit at this depth is one of these.
  [[gnu::always_inline]] Mark* at(const Thread& thread, std::size_t depth) {
    const bool holds = depth <= kMostDepth && marks_[depth].node == &thread.open_node(depth);
    return holds ? &marks_[depth] : nullptr;
  }
  [[gnu::always_inline]] Mark* innermost(const Thread& thread) {
    return at(thread, thread.depth());
  }

  [[gnu::always_inline]] void open(Thread& thread, const Mark& mark) {
    if (thread.depth() >= kMostDepth) [[unlikely]] {
      return count_only(mark);
    }
    marks_[thread.depth() + 1] = mark;
    thread.enter(*mark.node, clock::now());
  }

  // The depth of the innermost open visit of `what`, or 0.
  std::size_t find(const Thread& thread, const Marked& what);

  // Ends a visit that need not be the innermost. Marks inside it carry on outside it. If a visit of
  // another source is inside it, it returns false, and the visit lasts until a later close_ended().
  bool close(Thread& thread, std::size_t depth, Ticks now);

  [[gnu::always_inline]] void close_ended(Thread& thread) {
    if (has_ended_marks_) [[unlikely]] {
      close_ended_slowly(thread);
    }
  }

 private:
  static void count_only(const Mark& mark);
  void close_ended_slowly(Thread& thread);

  bool has_ended_marks_ = false;
  std::array<Mark, kMostDepth + 1> marks_{};
};

}  // namespace waitscope::user
