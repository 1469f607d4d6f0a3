// Waits for another thread to say so: condition variables, barriers, semaphores and joins.
#include <pthread.h>
#include <semaphore.h>

#include "probes/threads/wait.h"
#include "support/interpose.h"

namespace waitscope::probes::threads {
namespace {

// Not sem_trywait, since the call must stay a cancellation point.
bool is_available(sem_t* semaphore) {
  int value = 0;
  return sem_getvalue(semaphore, &value) == 0 && value > 0;
}

}  // namespace

#define TIMED(name, kind, object, call)                       \
  static constexpr Waiting kFunction{#name, LockKind::kind};  \
  const Wait wait(kFunction, WAITSCOPE_CALL_POINT(), object); \
  return call

#define WAIT(name, kind, object, parameters, arguments)              \
  WAITSCOPE_INTERPOSE(int, name, parameters) {                       \
    TIMED(name, kind, object, WAITSCOPE_INTERPOSED(name) arguments); \
  }

#define SEMAPHORE(name, parameters, arguments)          \
  WAITSCOPE_INTERPOSE(int, name, parameters) {          \
    const auto next = WAITSCOPE_INTERPOSED(name);       \
    if (is_available(semaphore)) return next arguments; \
    TIMED(name, kSemaphore, semaphore, next arguments); \
  }

#if defined(__x86_64__)
// The two versions lay out the condition variable differently, so each must reach its own.
#define CONDITION_VERSION(name, tag, at, version, parameters, arguments)             \
  WAITSCOPE_EXPORT int name##_##tag parameters {                                     \
    TIMED(name, kCondition, condition,                                               \
          WAITSCOPE_NEXT_SYMBOL(decltype(&name##_##tag), #name, version) arguments); \
  }                                                                                  \
  __asm__(".symver " #name "_" #tag "," #name at version ",remove");
#define CONDITION(name, parameters, arguments)                            \
  CONDITION_VERSION(name, old, "@", "GLIBC_2.2.5", parameters, arguments) \
  CONDITION_VERSION(name, current, "@@", "GLIBC_2.3.2", parameters, arguments)
#else
#define CONDITION(name, parameters, arguments) \
  WAIT(name, kCondition, condition, parameters, arguments)
#endif

// clang-format off
CONDITION(pthread_cond_wait, (pthread_cond_t* condition, pthread_mutex_t* mutex), (condition, mutex))
CONDITION(pthread_cond_timedwait, (pthread_cond_t* condition, pthread_mutex_t* mutex, const timespec* until), (condition, mutex, until))
WAIT(pthread_cond_clockwait, kCondition, condition, (pthread_cond_t* condition, pthread_mutex_t* mutex, clockid_t clock, const timespec* until), (condition, mutex, clock, until))
WAIT(pthread_barrier_wait, kBarrier, barrier, (pthread_barrier_t* barrier), (barrier))
WAIT(pthread_join, kJoin, nullptr, (pthread_t thread, void** result), (thread, result))
WAIT(pthread_timedjoin_np, kJoin, nullptr, (pthread_t thread, void** result, const timespec* until), (thread, result, until))
WAIT(pthread_clockjoin_np, kJoin, nullptr, (pthread_t thread, void** result, clockid_t clock, const timespec* until), (thread, result, clock, until))
SEMAPHORE(sem_wait, (sem_t* semaphore), (semaphore))
SEMAPHORE(sem_timedwait, (sem_t* semaphore, const timespec* until), (semaphore, until))
SEMAPHORE(sem_clockwait, (sem_t* semaphore, clockid_t clock, const timespec* until), (semaphore, clock, until))
// clang-format on

}  // namespace waitscope::probes::threads
