// Locks are tried first, so that only a real wait reads the clock.
#include <pthread.h>

#include "probes/threads/holders.h"
#include "probes/threads/wait.h"
#include "support/interpose.h"

namespace waitscope::probes::threads {
namespace {

pid_t holder_of(const pthread_mutex_t* mutex) {
  return __atomic_load_n(&mutex->__data.__owner, __ATOMIC_RELAXED);
}
// Readers are anonymous.
pid_t holder_of(const pthread_rwlock_t* lock) {
  return __atomic_load_n(&lock->__data.__cur_writer, __ATOMIC_RELAXED);
}
pid_t holder_of(const pthread_spinlock_t*) { return 0; }

const void* address_of(const volatile void* lock) { return const_cast<const void*>(lock); }

// A try gives EBUSY where the plain call would wait. For a mutex that checks errors and is the
// caller's already, the plain call then says so.
template <typename Lock, typename... Deadline>
[[gnu::noinline]] int wait_for(const Waiting& function, record::CallPoint point, auto next,
                               Lock* lock, Deadline... deadline) {
  const Wait wait(function, point, address_of(lock), holder_of(lock));
  return next(lock, deadline...);
}

}  // namespace

#define LOCK(name, kind, try_first, parameters, arguments)                             \
  WAITSCOPE_INTERPOSE(int, name, parameters) {                                         \
    RecentLocks* recent = own_recent_locks;                                            \
    if (recent == nullptr) return WAITSCOPE_INTERPOSED(name) arguments;                \
    recent->note(address_of(lock), __builtin_return_address(0));                       \
    int result = WAITSCOPE_NEXT(try_first)(lock);                                      \
    if (result == EBUSY) [[unlikely]] {                                                \
      static constexpr Waiting kFunction{#name, LockKind::kind};                       \
      result = wait_for(kFunction, WAITSCOPE_CALL_POINT(), WAITSCOPE_INTERPOSED(name), \
                        WAITSCOPE_UNPACK arguments);                                   \
      /* The call path is unwound from this frame, so it must outlive the call. */     \
      __asm__ volatile("");                                                            \
    }                                                                                  \
    return result;                                                                     \
  }

// clang-format off
#define WITH_DEADLINES(family, verb, kind, Lock) \
  LOCK(family##_##verb, kind, family##_try##verb, (Lock* lock), (lock)) \
  LOCK(family##_timed##verb, kind, family##_try##verb, (Lock* lock, const timespec* until), (lock, until)) \
  LOCK(family##_clock##verb, kind, family##_try##verb, (Lock* lock, clockid_t clock, const timespec* until), (lock, clock, until))

WITH_DEADLINES(pthread_mutex, lock, kMutex, pthread_mutex_t)
WITH_DEADLINES(pthread_rwlock, rdlock, kReadWriteLock, pthread_rwlock_t)
WITH_DEADLINES(pthread_rwlock, wrlock, kReadWriteLock, pthread_rwlock_t)
LOCK(pthread_spin_lock, kSpinLock, pthread_spin_trylock, (pthread_spinlock_t* lock), (lock))
// clang-format on

// Never waits, but makes its caller a holder.
WAITSCOPE_INTERPOSE(int, pthread_mutex_trylock, (pthread_mutex_t * lock)) {
  if (RecentLocks* recent = own_recent_locks) recent->note(lock, __builtin_return_address(0));
  return WAITSCOPE_INTERPOSED(pthread_mutex_trylock)(lock);
}

}  // namespace waitscope::probes::threads
