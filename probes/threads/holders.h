#pragma once

#include <sys/types.h>

#include <array>
#include <cstdint>

#include "aggregator/record/thread.h"

// Where a lock's holder took it. Each thread notes its own recent locks, so a free lock costs no
// shared write; a waiter finds the holder by the thread id that glibc keeps in the lock.
namespace waitscope::probes::threads {

class RecentLocks {
 public:
  [[gnu::always_inline]] void note(const void* lock, const void* site) {
    Entry& entry = entries_[index(lock)];
    entry.lock.set(lock);
    entry.site.set(site);
  }

  const void* site_of(const void* lock) const {
    const Entry& entry = entries_[index(lock)];
    const void* site = entry.site.acquire();
    return entry.lock.get() == lock ? site : nullptr;
  }

  Relaxed<pid_t> system_id;

 private:
  struct Entry {
    Relaxed<const void*> lock;
    Relaxed<const void*> site;
  };

  [[gnu::always_inline]] static std::size_t index(const void* lock) {
    return (reinterpret_cast<std::uintptr_t>(lock) * 0x9e3779b97f4a7c15) >> 57;
  }

  std::array<Entry, 128> entries_;
};

// Null on a thread whose waits are not recorded.
inline constinit thread_local RecentLocks* own_recent_locks = nullptr;

void begin_noting_locks(record::Thread& own_thread);

// The return address of the call by which thread `holder` took `lock`, or null.
const void* holder_site(pid_t holder, const void* lock);

}  // namespace waitscope::probes::threads
