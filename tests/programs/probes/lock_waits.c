// A second thread makes main wait once in each way; main says how long each took.
#define _GNU_SOURCE
#include <pthread.h>
#include <semaphore.h>
#include <unistd.h>

#include "truth.h"

pthread_mutex_t table_mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_mutex_t other_mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_rwlock_t rwlock = PTHREAD_RWLOCK_INITIALIZER;
static pthread_cond_t condition = PTHREAD_COND_INITIALIZER;
static pthread_barrier_t barrier;
static sem_t semaphore;
static _Atomic int ready, waiting;

// Returns once main is about to wait, and has had time to.
static void keep_main_waiting(void) {
  const int step = ++ready;
  while (waiting < step) usleep(200);
  usleep(60000);
}

__attribute__((noinline)) static void holds_the_table(void) {
  pthread_mutex_lock(&table_mutex);
  keep_main_waiting();
  pthread_mutex_unlock(&table_mutex);
}

static void* second_thread(void* unused) {
  holds_the_table();
  pthread_rwlock_wrlock(&rwlock);
  keep_main_waiting();
  pthread_rwlock_unlock(&rwlock);
  keep_main_waiting();
  pthread_mutex_lock(&other_mutex);
  pthread_cond_signal(&condition);
  pthread_mutex_unlock(&other_mutex);
  keep_main_waiting();
  pthread_barrier_wait(&barrier);
  keep_main_waiting();
  sem_post(&semaphore);
  keep_main_waiting();
  return unused;
}

#define WAIT(function, ...)                        \
  do {                                             \
    while (ready <= waiting) usleep(200);          \
    const double begin = wall_seconds();           \
    ++waiting;                                     \
    function(__VA_ARGS__);                         \
    tell_truth(#function, wall_seconds() - begin); \
  } while (0)

int main(void) {
  for (int i = 0; i < 1000; ++i) {
    pthread_mutex_lock(&other_mutex);
    pthread_mutex_unlock(&other_mutex);
  }
  pthread_barrier_init(&barrier, 0, 2);
  sem_init(&semaphore, 0, 1);
  sem_wait(&semaphore);
  pthread_t thread;
  pthread_create(&thread, 0, second_thread, 0);
  WAIT(pthread_mutex_lock, &table_mutex);
  WAIT(pthread_rwlock_rdlock, &rwlock);
  pthread_mutex_lock(&other_mutex);
  WAIT(pthread_cond_wait, &condition, &other_mutex);
  pthread_mutex_unlock(&other_mutex);
  WAIT(pthread_barrier_wait, &barrier);
  WAIT(sem_wait, &semaphore);
  WAIT(pthread_join, thread, 0);
  return 0;
}
