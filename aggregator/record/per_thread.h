#pragma once

#include "aggregator/record/thread.h"

namespace waitscope::record {

// A source's own state for each thread, made on first use in the thread's arena and never
// destroyed.
template <typename State>
class PerThread {
 public:
  // For the calling thread's own Thread. Null only if the kernel gives no memory.
  [[gnu::always_inline]] static State* get(Thread& thread) {
    if (cached_ != nullptr) [[likely]] {
      return cached_;
    }
    return make(thread);
  }

  // The calling thread's state if get() has made it. Safe in a signal handler.
  [[gnu::always_inline]] static State* existing() { return cached_; }

  // For any thread's; null if it has none.
  static State* of(const Thread& thread) {
    for (const auto* link = thread.extensions_.acquire(); link != nullptr; link = link->next) {
      if (link->tag == &tag_) return static_cast<State*>(link->state);
    }
    return nullptr;
  }

 private:
  [[gnu::noinline]] static State* make(Thread& thread) {
    // A thread that takes over an ended one's records takes over its states too.
    if ((cached_ = of(thread)) != nullptr) return cached_;
    State* state = thread.arena().make<State>(Need::kEssential);
    const auto* link = thread.arena().make<Thread::Extension>(
        Need::kEssential, Thread::Extension{&tag_, state, thread.extensions_.get()});
    if (state == nullptr || link == nullptr) return nullptr;
    thread.extensions_.publish(link);
    return cached_ = state;
  }

  static inline constinit char tag_ = 0;
  static inline constinit thread_local State* cached_ = nullptr;
};

}  // namespace waitscope::record
