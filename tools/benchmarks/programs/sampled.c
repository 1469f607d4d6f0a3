// Gives the percentage of its time that interruptions take from a thread whose stack is 30 deep and
// whose caches are full of other data. Comparing run times could not resolve a tenth of a percent.
#include <string.h>

#include "timing.h"

static char data[32 << 20];

static void measure(void) {
  memset(data, 1, sizeof data);
  double lost = 0, counted = 0, last = nanoseconds_now();
  for (size_t at = 0; counted < 2e8; at = (at + 256) % sizeof data) {
    for (size_t line = 0; line < 256; line += 64) ((volatile char*)data)[at + line] += 1;
    const double now = nanoseconds_now();
    const double gap = now - last;
    last = now;
    // Longer gaps are other processes' turns.
    if (gap > 1e5) continue;
    counted += gap;
    if (gap > 2e3) lost += gap;
  }
  tell_figure(100 * lost / counted);
}

static __attribute__((noinline)) void descend(int depth) {
  if (depth == 0) measure();
  if (depth > 0) descend(depth - 1);
  __asm__ volatile("");
}

int main(void) { descend(30); }
