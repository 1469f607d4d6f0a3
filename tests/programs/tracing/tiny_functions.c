// Built with -finstrument-functions.
#include "truth.h"

static volatile int calls;

__attribute__((noinline)) static void tiny(void) { ++calls; }

__attribute__((noinline)) static void step(void) {
  for (int i = 0; i < 2000; ++i) tiny();
}

int main(void) {
  for (int i = 0; i < 10; ++i) step();
  tell_truth("calls", calls);
  return 0;
}
