#include "cycle_counter.h"
#include "timing.h"

static volatile unsigned long long latest;

static void read_clock(int count) {
  for (int i = 0; i < count; ++i) latest = read_cycle_counter();
}

int main(void) { time_batches(read_clock, 20000); }
