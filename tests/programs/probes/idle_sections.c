// Faults in many pages, and then none in many short regions.
#include "pages.h"

int main(void) {
  touch_pages(20000);
  for (int step = 0; step < 5000; ++step) {
#pragma omp critical
    __asm__ volatile("");
#pragma omp parallel
    __asm__ volatile("");
  }
  return 0;
}
