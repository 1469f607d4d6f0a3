// What has made samplers crash, hang or change a program. Each argument names one hazard.
#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <poll.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/select.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

#include <initializer_list>

#include "work.h"

#define FOR_CPU_SECONDS(seconds)                                             \
  for (const double until = seconds_on(CLOCK_THREAD_CPUTIME_ID) + (seconds); \
       seconds_on(CLOCK_THREAD_CPUTIME_ID) < until;)

extern "C" {

void without_table(long), with_wild_return_address(long), with_wild_frame(long),
    with_endless_callers(long);
void __register_frame(void*);  // NOLINT(bugprone-reserved-identifier)

static volatile sig_atomic_t signals_seen;
static void count_signal(int) { signals_seen = signals_seen + 1; }

static void run_thread(void* (*routine)(void*), size_t stack_bytes) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stack_bytes);
  pthread_t thread;
  REQUIRE(pthread_create(&thread, &attributes, routine, nullptr) == 0);
  pthread_join(thread, nullptr);
}

static NOT_INLINED void raise_error() { throw 1; }

static void* use_locking_calls(void*) {
  FOR_CPU_SECONDS(0.25) {
    void* library = dlopen("libz.so.1", RTLD_NOW);
    REQUIRE(library != nullptr && dlsym(library, "crc32") != nullptr && dlclose(library) == 0);
    for (int i = 0; i < 20; ++i) {
      int caught = 0;
      try {
        raise_error();
      } catch (int value) {
        caught = value;
      }
      void* frames[16];
      REQUIRE(caught == 1 && backtrace(frames, 16) > 1);
      void* volatile block = malloc(100 << (i % 12));
      free(block);
      jmp_buf place;
      if (setjmp(place) == 0) longjmp(place, 1);
    }
  }
  return nullptr;
}

void locks() {
  pthread_t other;
  pthread_create(&other, nullptr, use_locking_calls, nullptr);
  use_locking_calls(nullptr);
  pthread_join(other, nullptr);
}

// Once a table is registered, libgcc takes a lock for every frame of every exception.
void jit() {
#if defined(__x86_64__)
  static const unsigned char kCountDown[] = {0x48, 0xff, 0xcf, 0x75, 0xfb, 0xc3};
  void* code = mmap(nullptr, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  memcpy(code, kCountDown, sizeof kCountDown);
  mprotect(code, 4096, PROT_READ | PROT_EXEC);
  static struct {
    unsigned char common[24] = {20, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0x78, 16, 0x0c, 7, 8, 0x90, 1};
    unsigned length = 20, link = 28;
    void* start = nullptr;
    long size = sizeof kCountDown, end = 0;
  } table;
  table.start = code;
  __register_frame(&table);
  FOR_CPU_SECONDS(0.1) reinterpret_cast<void (*)(long)>(code)(1'000'000);
#endif
  use_locking_calls(nullptr);
}

void waits() {
  sigset_t all, none;
  sigfillset(&all);
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &all, nullptr);
  FOR_CPU_SECONDS(0.2) {
    errno = EDOM;
    for (int i = 0; i < 2'000'000; ++i) __asm__ volatile("" ::: "memory");
    REQUIRE(errno == EDOM);
    const double begin = wall_seconds();
    timespec pause{0, 100'000};
    timeval short_pause{0, 100};
    REQUIRE(poll(nullptr, 0, 1) == 0 && select(0, nullptr, nullptr, nullptr, &short_pause) == 0);
    REQUIRE(nanosleep(&pause, nullptr) == 0 && ppoll(nullptr, 0, &pause, &none) == 0);
    REQUIRE(sigtimedwait(&all, nullptr, &pause) == -1 && errno == EAGAIN);
    REQUIRE(wall_seconds() - begin >= 0.0014);
  }
  // Here nearly every tick falls inside a system call.
  FOR_CPU_SECONDS(0.1) REQUIRE(poll(nullptr, 0, 0) == 0);
  sigprocmask(SIG_SETMASK, &none, nullptr);
}

NOT_INLINED void descend(int depth) {
  if (depth == 0) BURN(0.1);
  if (depth > 0) descend(depth - 1);
  NO_TAIL_CALL();
}

void recursion() { descend(10'000); }

NOT_INLINED void* near_stack_end(void*) {
  pthread_attr_t attributes;
  void* end = nullptr;
  size_t size = 0;
  pthread_getattr_np(pthread_self(), &attributes);
  pthread_attr_getstack(&attributes, &end, &size);
  seconds_on(CLOCK_THREAD_CPUTIME_ID);  // The first call takes much stack, for binding.
  void* used =
      alloca(static_cast<char*>(__builtin_frame_address(0)) - static_cast<char*>(end) - 900);
  __asm__ volatile("" : : "r"(used) : "memory");
  BURN(0.1);
  return nullptr;
}

void small_stack() { run_thread(near_stack_end, PTHREAD_STACK_MIN); }

NOT_INLINED void* short_life(void*) {
  for (int i = 0; i < 400'000; ++i) __asm__ volatile("");
  return nullptr;
}

void churn() {
  for (int i = 0; i < 1500; ++i) run_thread(short_life, 64 << 10);
}

void bad_tables() {
#if defined(__x86_64__)
  for (auto* count :
       {without_table, with_wild_return_address, with_wild_frame, with_endless_callers}) {
    FOR_CPU_SECONDS(0.05) count(1'000'000);
  }
#endif
}

NOT_INLINED void on_fiber() { BURN(0.05); }
NOT_INLINED void in_handler(int) { BURN(0.05); }

NOT_INLINED void other_stacks() {
  static char stack[64 << 10];
  ucontext_t fiber, home;
  getcontext(&fiber);
  fiber.uc_stack = {stack, 0, sizeof stack};
  fiber.uc_link = &home;
  makecontext(&fiber, on_fiber, 0);
  swapcontext(&home, &fiber);
  signal(SIGUSR2, in_handler);
  raise(SIGUSR2);
  NO_TAIL_CALL();
}

NOT_INLINED void own_profiler() {
  signals_seen = 0;
  signal(SIGPROF, count_signal);
  BURN(0.05);
  REQUIRE(signals_seen == 0);
  itimerval timer{{0, 20'000}, {0, 20'000}};
  setitimer(ITIMER_PROF, &timer, nullptr);
  while (signals_seen < 5) BURN(0.01);
  timer = {};
  setitimer(ITIMER_PROF, &timer, &timer);
  REQUIRE(timer.it_interval.tv_usec == 20'000 && signal(SIGPROF, SIG_IGN) == count_signal);
}

NOT_INLINED void reset_handlers() {
  for (int number = 1; number < NSIG; ++number) signal(number, SIG_DFL);
  BURN(0.1);
}

// PETSc ends the program when this signal arrives.
NOT_INLINED void own_urgent_handler() {
  signals_seen = 0;
  REQUIRE(signal(SIGURG, count_signal) == SIG_DFL);
  BURN(0.1);
  raise(SIGURG);
  REQUIRE(signals_seen == 1 && signal(SIGURG, SIG_IGN) == count_signal);
}

void children() {
  for (int i = 0; i < 10; ++i) {
    BURN(0.005);
    const pid_t child = fork();
    if (child == 0) {
      BURN(0.005);
      if (i % 2 == 0) execl("/bin/sh", "sh", "-c", "exit 7", nullptr);
      exit(7);
    }
    int status = 0;
    REQUIRE(waitpid(child, &status, 0) == child && WIFEXITED(status) && WEXITSTATUS(status) == 7);
  }
}

void replace_self() {
  BURN(0.02);
  execl("/proc/self/exe", "hazards", "recursion", nullptr);
}

void swap_libraries() {
  void* first_place = nullptr;
  for (const char* name : {"libfirst.so", "libsecond.so"}) {
    void* library = dlopen(name, RTLD_NOW);
    REQUIRE(library != nullptr);
    void* entry = dlsym(library, "enter_plugin");
    reinterpret_cast<void (*)(double)>(entry)(first_place == nullptr ? 0.1 : 0.3);
    if (first_place != nullptr) tell_truth("same_place", entry == first_place);
    first_place = entry;
    dlclose(library);
  }
}
}

int main(int count, char** arguments) {
  for (int i = 1; i < count; ++i) reinterpret_cast<void (*)()>(dlsym(RTLD_DEFAULT, arguments[i]))();
  puts("unharmed");
}
