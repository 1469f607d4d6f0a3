#include "aggregator/record/threads.h"

#include <atomic>

namespace waitscope::record {
namespace {

constexpr std::uint32_t kThreadsBeforeReuse = 1024;

struct ListedThread {
  ListedThread(std::uint32_t index, OpenVisit* open_visits)
      : thread(index, origin(), open_visits) {}

  Thread thread;
  std::atomic<bool> is_free{false};
  ListedThread* older = nullptr;
};

constinit Ticks origin_ticks = 0;
constinit std::atomic<ListedThread*> newest{nullptr};
constinit std::atomic<std::uint32_t> thread_count{0};

Thread* take_over_ended_thread(ThreadRole role) {
  for (ListedThread* listed = newest.load(); listed != nullptr; listed = listed->older) {
    if (listed->thread.role.get() == role && listed->is_free.load() &&
        listed->is_free.exchange(false)) {
      return &listed->thread;
    }
  }
  return nullptr;
}

}  // namespace

void set_origin(Ticks origin) { origin_ticks = origin; }
Ticks origin() { return origin_ticks; }

Thread* acquire_thread(ThreadRole role) {
  if (thread_count.load() >= kThreadsBeforeReuse || memory_was_refused()) {
    if (Thread* thread = take_over_ended_thread(role)) {
      thread->begin_life(role);
      return thread;
    }
  }
  void* pages = map_pages(sizeof(ListedThread) + Thread::kMostOpenVisits * sizeof(OpenVisit));
  if (pages == nullptr) return nullptr;
  auto* open_visits = reinterpret_cast<OpenVisit*>(static_cast<ListedThread*>(pages) + 1);
  auto* listed = new (pages) ListedThread(thread_count++, open_visits);
  if (!listed->thread.tree().is_usable()) return nullptr;
  listed->thread.begin_life(role);
  listed->older = newest.load();
  while (!newest.compare_exchange_weak(listed->older, listed)) {
  }
  return &listed->thread;
}

void release_thread(Thread& thread) {
  thread.end_life();
  reinterpret_cast<ListedThread&>(thread).is_free.store(true);
}

void for_each_thread(const std::function<void(Thread&)>& visit) {
  for (ListedThread* listed = newest.load(); listed != nullptr; listed = listed->older) {
    visit(listed->thread);
  }
}

}  // namespace waitscope::record
