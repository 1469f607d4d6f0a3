// A program without MPI whose children and threads do what its argument names.
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "truth.h"

static _Atomic int busy_rounds;

static void tell_of_child(int signal_number) {
  (void)signal_number;
  if (write(STDOUT_FILENO, "a child ended\n", 14) < 0) _exit(9);
}

// One endless region: with any tool attached, libomp can crash if a region ends as it shuts down.
static void* keep_busy(void* unused) {
#pragma omp parallel num_threads(2)
  for (;;) {
#pragma omp masked
    ++busy_rounds;
    compute_for(0.0001);
  }
  return unused;
}

static void* end_soon(void* unused) {
  compute_for(0.02);
  return unused;
}

static void exit_at_once(int signal_number) {
  exit(signal_number == SIGALRM ? 0 : 9);  // NOLINT(bugprone-signal-handler): programs do this.
}

static void allocate_until_alarm(void) {
  static char small_stack[8192];
  sigaltstack(&(stack_t){.ss_sp = small_stack, .ss_size = sizeof small_stack}, NULL);
  sigaction(SIGALRM, &(struct sigaction){.sa_handler = exit_at_once, .sa_flags = SA_ONSTACK}, NULL);
  ualarm(5000, 0);
  for (void* volatile block;; free(block)) block = malloc(5000);
}

static int start_children(const char* self) {
  const pid_t child = fork();
  if (child == 0) {
#pragma omp parallel num_threads(2)
    compute_for(0.001);
    exit(0);
  }
  int status = 1;
  waitpid(child, &status, 0);
  char command[4200];
  snprintf(command, sizeof command, "'%s' alone", self);
  // NOLINTNEXTLINE(bugprone-command-processor)
  return status | system(command) | pclose(popen("true", "r"));
}

int main(int count, char** words) {
  const char* how = words[count - 1];
#pragma omp parallel num_threads(2)
  compute_for(0.002);
  pthread_t thread;
  if (strcmp(how, "children") == 0 && start_children(words[0]) != 0) return 9;
  if (strcmp(how, "sigchld") == 0) signal(SIGCHLD, tell_of_child);
  if (strcmp(how, "busy-thread") == 0) {
    pthread_create(&thread, NULL, keep_busy, NULL);
    while (busy_rounds < 10) usleep(1000);
  }
  compute_for(0.01);
  printf("%s\n", how);
  if (strcmp(how, "exit-in-handler") == 0) allocate_until_alarm();
  if (strcmp(how, "pthread-exit") == 0) {
    pthread_create(&thread, NULL, end_soon, NULL);
    pthread_exit(NULL);
  }
  return 0;
}
