// The smallest calls of libc that the probes stand in front of.
#include <fcntl.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "timing.h"

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_rwlock_t rwlock = PTHREAD_RWLOCK_INITIALIZER;
static sem_t semaphore;
static FILE *sink, *zeros;
static int descriptor;
static void* volatile block;
static volatile size_t eight = 8;

#define BATCH(name, ...)                         \
  static void batch_##name(int count) {          \
    for (int i = 0; i < count; ++i) __VA_ARGS__; \
  }

BATCH(mutex, pthread_mutex_lock(&mutex), pthread_mutex_unlock(&mutex))
BATCH(rwlock, pthread_rwlock_rdlock(&rwlock), pthread_rwlock_unlock(&rwlock))
BATCH(semaphore, sem_post(&semaphore), sem_wait(&semaphore))
BATCH(malloc, free(block = malloc(64)))
BATCH(large_malloc, free(block = malloc(64 << 10)))
BATCH(fputc, fputc('x', sink))
BATCH(fgetc, fgetc(zeros))
BATCH(fwrite, fwrite("12345678", 1, eight, sink))
BATCH(fprintf, fprintf(sink, "%d %g\n", i, 0.5 * i))
BATCH(write, write(descriptor, "x", 1))
BATCH(open, close(open("/dev/null", O_RDONLY)))

static void* idles(void* unused) {
  pause();
  return unused;
}

int main(int argc, char** argv) {
  sem_init(&semaphore, 0, 0);
  sink = fopen("/dev/null", "w");
  zeros = fopen("/dev/zero", "r");
  descriptor = open("/dev/null", O_WRONLY);
  // libc takes shortcuts until a process has had a second thread.
  pthread_t thread;
  if (argc == 2) pthread_create(&thread, 0, idles, 0);
#define OFFER(name, count) \
  if (strcmp(argv[1], #name) == 0) time_batches(batch_##name, count)
  OFFER(mutex, 20000);
  OFFER(rwlock, 20000);
  OFFER(semaphore, 20000);
  OFFER(malloc, 20000);
  OFFER(large_malloc, 5000);
  OFFER(fputc, 20000);
  OFFER(fgetc, 20000);
  OFFER(fwrite, 20000);
  OFFER(fprintf, 2000);
  OFFER(write, 2000);
  OFFER(open, 200);
  return 0;
}
