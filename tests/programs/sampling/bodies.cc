#include "work.h"

template <typename Value>
NOT_INLINED Value holder(Value seconds) {
#pragma omp parallel
  {
    BURN(seconds);
#pragma omp task
    BURN(seconds);
  }
  return seconds;
}

int main(int count, char**) { return holder(0.05 * count) < 0; }
