// Calls that fail, are cancelled, are jumped out of or are made by signal handlers. Its status says
// which check failed.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <semaphore.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "truth.h"

#define CHECK(condition) \
  if (!(condition)) _exit(__LINE__)

static int never_written[2], null_device;
static sigjmp_buf timed_out;
static pthread_mutex_t mutex = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
static pthread_cond_t never_signalled = PTHREAD_COND_INITIALIZER;

static void* reads(void* unused) { return unused + read(never_written[0], &unused, 1); }

static void unlock(void* held) { CHECK(pthread_mutex_unlock(held) == 0); }

static void* waits(void* unused) {
  pthread_mutex_lock(&mutex);
  pthread_cleanup_push(unlock, &mutex);
  for (;;) pthread_cond_wait(&never_signalled, &mutex);
  pthread_cleanup_pop(1);
  return unused;
}

static void cancel(void* (*routine)(void*), int after_us) {
  pthread_t thread;
  void* result = 0;
  pthread_create(&thread, 0, routine, 0);
  if (after_us > 0) usleep(after_us);
  pthread_cancel(thread);
  pthread_join(thread, &result);
  CHECK(result == PTHREAD_CANCELED);
}

static void jumps(int signal) { siglongjmp(timed_out, signal); }
static void writes(int signal) { CHECK(write(null_device, &signal, 1) == 1); }

static void keeps_errors(void) {
  errno = EDOM;
  CHECK(write(null_device, "x", 1) == 1 && errno == EDOM);
  CHECK(open("no/such/file", O_RDONLY) == -1 && errno == ENOENT);
  CHECK(read(999, &null_device, 1) == -1 && errno == EBADF);
  CHECK(dlopen("no-such-library.so", RTLD_NOW) == 0);
  fdatasync(null_device);
  const char* why = dlerror();
  CHECK(why != 0 && strstr(why, "no-such-library") != 0);
  CHECK(pthread_mutex_lock(&mutex) == 0);
  CHECK(pthread_mutex_lock(&mutex) == EDEADLK);
  unlock(&mutex);
}

static void writes_in_handlers(void) {
  const int file = creat("interrupted", 0600);
  signal(SIGALRM, writes);
  setitimer(ITIMER_REAL, &(struct itimerval){{0, 100}, {0, 100}}, 0);
  for (int i = 0; i < 100000; ++i) CHECK(pwrite(file, "x", 1, 0) == 1);
  setitimer(ITIMER_REAL, &(struct itimerval){0}, 0);
}

int main(void) {
  CHECK(pipe(never_written) == 0);
  null_device = open("/dev/null", O_WRONLY);
  keeps_errors();
  for (int after_us = 0; after_us <= 10000; after_us += 10000) {
    cancel(reads, after_us);
    cancel(waits, after_us);
  }
  writes_in_handlers();

  signal(SIGALRM, jumps);
  if (sigsetjmp(timed_out, 1) == 0) {
    ualarm(20000, 0);
    reads(0);
  }
  tell_truth("after_jump", compute_for(0.1));
  CHECK(write(creat("after_jump", 0600), "12345", 5) == 5);

  int status = 1;
  if (fork() == 0) _exit(write(null_device, "x", 1) != 1);
  CHECK(wait(&status) > 0 && status == 0);
  return 0;
}
