#pragma once

#include <pthread.h>
#include <semaphore.h>

#include <cstdint>

namespace waitscope::runtime {

// Starts a thread with every signal blocked, so that it takes none of the program's. Says whether
// it started.
bool start_helper_thread(pthread_t& thread, void* (*routine)(void*), void* argument) noexcept;

// False if the semaphore is posted before then.
bool sleep_until(sem_t& wake_up, std::uint64_t monotonic_ns) noexcept;

}  // namespace waitscope::runtime
