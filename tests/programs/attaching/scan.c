// libomp has the entry that GCC calls for this, but aborts in it.
#include <stdio.h>

int main(void) {
  int sum = 0, sums[100];
#pragma omp parallel for reduction(inscan, + : sum)
  for (int i = 0; i < 100; ++i) {
    sum += i;
#pragma omp scan inclusive(sum)
    sums[i] = sum;
  }
  printf("truth sum %d\n", sums[99]);
  return 0;
}
