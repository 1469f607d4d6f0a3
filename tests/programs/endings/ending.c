// Works for a while on every rank, then ends in the way that its first argument names.
// Usage: ending HOW [SECONDS [RANK [KILL_AFTER_SECONDS]]]
#include <fcntl.h>
#include <locale.h>
#include <mpi.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "truth.h"

static int rank;

__attribute__((noinline)) static void chemistry(void) { compute_for(0.008); }

static void work(double seconds) {
  const double until = wall_seconds() + seconds;
  for (int goes_on = 1; goes_on;) {
    compute_for(0.002);
    if (rank == 0) chemistry();
    goes_on = wall_seconds() < until;
    MPI_Allreduce(MPI_IN_PLACE, &goes_on, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
  }
}

static void kill_self_after(double seconds) {
  struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGKILL};
  const long nanoseconds = (long)(seconds * 1e9) + 1;
  const struct itimerspec when = {.it_value = {nanoseconds / 1000000000, nanoseconds % 1000000000}};
  timer_t timer;
  timer_create(CLOCK_MONOTONIC, &event, &timer);
  timer_settime(timer, 0, &when, NULL);
}

static void use_up_descriptors(void) {
  struct rlimit limit;
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = 200;
  setrlimit(RLIMIT_NOFILE, &limit);
  while (open("/dev/null", O_RDONLY) >= 0) {
  }
}

// The program's own file then has the number of standard error.
static void reuse_standard_streams(void) {
  for (int stream = 0; stream < 3; ++stream) close(stream);
  for (int stream = 0; stream < 3; ++stream) open("own-file", O_WRONLY | O_CREAT, 0600);
}

static void abort_on_error(MPI_Comm* communicator, int* error, ...) {
  MPI_Abort(*communicator, *error != 0 ? 7 : 0);
}

static void fail_into_handler(void) {
  MPI_Errhandler handler;
  MPI_Comm_create_errhandler(abort_on_error, &handler);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
  MPI_Send(&rank, 1, MPI_INT, 1000, 0, MPI_COMM_WORLD);
}

static void finalize(void) { MPI_Finalize(); }

int main(int count, char** words) {
  const char* how = words[1];
#define IS(name) (strcmp(how, name) == 0)
  const double kill_after = count > 4 ? strtod(words[4], NULL) : 0;
  if (IS("killed-any-time")) kill_self_after(kill_after);
  MPI_Init(&count, &words);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (IS("elsewhere") && (chdir("/") != 0 || !setlocale(LC_ALL, ""))) return 9;
  const double begin = wall_seconds();
  work(count > 2 ? strtod(words[2], NULL) : 0);
  if (rank == 0) printf("worked %.0f ms\n", 1e3 * (wall_seconds() - begin));
  fflush(stdout);

  int value = 0;
  if (IS("deadlock")) {
    MPI_Recv(&value, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);  // deadlock line
  }
  if (rank == (count > 3 ? strtol(words[3], NULL, 10) : 0)) {
    if (IS("sigterm")) raise(SIGTERM);
    if (IS("sigkill")) raise(SIGKILL);
    if (IS("crash")) raise(SIGSEGV);
    if (IS("abort")) MPI_Abort(MPI_COMM_WORLD, 7);
    if (IS("handler")) fail_into_handler();
    if (IS("exit")) exit(5);
    if (IS("straggler")) pause();
  }
  MPI_Barrier(MPI_COMM_WORLD);
  if (IS("killed-in-merge")) kill_self_after(kill_after);
  if (IS("no-descriptors")) use_up_descriptors();
  if (IS("closed-streams")) reuse_standard_streams();
  if (IS("atexit")) return atexit(finalize);
  finalize();
  return 0;
}
