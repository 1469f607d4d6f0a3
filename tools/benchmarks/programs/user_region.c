// An empty user region.
#include <waitscope.h>

#include "timing.h"

static void regions(int count) {
  for (int i = 0; i < count; ++i) {
    waitscope_begin("exchange halo");
    waitscope_end("exchange halo");
  }
}

int main(void) { time_batches(regions, 20000); }
