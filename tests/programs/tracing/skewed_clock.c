// Preloaded, it gives each rank a clock of its own: SKEW_OFFSET seconds ahead of the rank before,
// faster by the fraction SKEW_DRIFT, and wandering by SKEW_WANDER seconds.
#define _GNU_SOURCE
#include <math.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static double setting(const char* name) {
  const char* text = getenv(name);
  return text == NULL ? 0 : strtod(text, NULL);
}

int clock_gettime(clockid_t clock, struct timespec* time) {
  const int status = (int)syscall(SYS_clock_gettime, clock, time);
  if (status != 0 || clock != CLOCK_MONOTONIC) return status;
  const double rank = setting("PMI_RANK") + setting("OMPI_COMM_WORLD_RANK");
  const double now = (double)time->tv_sec + 1e-9 * (double)time->tv_nsec;
  const double skew = setting("SKEW_OFFSET") + setting("SKEW_DRIFT") * now +
                      setting("SKEW_WANDER") * sin(100 * now);
  const long nanoseconds = time->tv_nsec + (long)(1e9 * rank * (1 + skew));
  time->tv_sec += nanoseconds / 1000000000;
  time->tv_nsec = nanoseconds % 1000000000;
  return 0;
}
