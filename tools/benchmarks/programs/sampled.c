// Gives the percentage of its time that sampling takes from a thread whose stack is 30 deep and
// whose caches are full of other data. Comparing run times could not resolve a tenth of a percent,
// so it compares the longest interruption in each period with the signal blocked and unblocked.
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "timing.h"

enum { kPeriodNs = 4000000, kPeriodsInTurn = 5, kPeriods = 150 };

static char data[32 << 20];

static double longest_gap(void) {
  static size_t at;
  double longest = 0;
  for (double last = nanoseconds_now(), end = last + kPeriodNs; last < end;) {
    for (int i = 0; i < 4; ++i) ((volatile char*)data)[at = (at + 64) % sizeof data] += 1;
    const double now = nanoseconds_now();
    if (now - last > longest) longest = now - last;
    last = now;
  }
  return longest;
}

static int compare(const void* a, const void* b) {
  return (*(const double*)a > *(const double*)b) - (*(const double*)a < *(const double*)b);
}

static void measure(void) {
  memset(data, 1, sizeof data);
  sigset_t set;
  sigemptyset(&set);
  sigaddset(&set, SIGURG);
  double gaps[2][kPeriods];
  for (int first = 0; first < kPeriods; first += kPeriodsInTurn) {
    for (int is_sampled = 0; is_sampled < 2; ++is_sampled) {
      sigprocmask(is_sampled ? SIG_UNBLOCK : SIG_BLOCK, &set, NULL);
      for (int i = 0; i < kPeriodsInTurn; ++i) gaps[is_sampled][first + i] = longest_gap();
    }
  }
  for (int i = 0; i < 2; ++i) qsort(gaps[i], kPeriods, sizeof(double), compare);
  tell_figure(100 * (gaps[1][kPeriods / 2] - gaps[0][kPeriods / 2]) / kPeriodNs);
}

static __attribute__((noinline)) void descend(int depth) {
  if (depth == 0) measure();
  if (depth > 0) descend(depth - 1);
  __asm__ volatile("");
}

int main(void) { descend(30); }
