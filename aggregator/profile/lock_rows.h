#pragma once

#include "aggregator/profile/row.h"

// A rank's own tables of waits between the program's threads. Each wait is also a visit of a
// kPthreadLock or kPthreadWait node; a lock that was free is neither.
namespace waitscope::profile {

enum class LockKind : std::uint8_t {
  kMutex = 0,
  kReadWriteLock = 1,
  kSpinLock = 2,
  kCondition = 3,
  kBarrier = 4,
  kSemaphore = 5,
  kJoin = 6,
};

struct LockWaitRow {
  std::uint32_t thread;
  Id node;             // Where the thread waited.
  std::uint64_t lock;  // Its address in this rank; 0 for joins, and for locks past the limit.
  Id holder;           // The frame that took the lock, held as the wait began; 0 if unknown.
  LockKind kind;
  Id variable;  // For a static lock, a frame at its address, whose symbol is its name; else 0.
  std::uint64_t waits;
  std::uint64_t wait_ns;
  std::uint64_t most_ns;
  WAITSCOPE_TABLE(LockWaitRow, "lock_waits", KEY(thread), KEY(node), KEY(lock), KEY(holder),
                  LEAST(kind), MOST(variable), SUM(waits), SUM(wait_ns), MOST(most_ns));
};

}  // namespace waitscope::profile
