// GCC calls entries for this that libomp lacks.
#include <stdio.h>

int offload(void) {
  int sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum) map(tofrom : sum) num_teams(2)
  for (int i = 0; i < 100; ++i) sum += i;
  return sum;
}

#ifndef AS_LIBRARY
int main(void) {
  printf("truth sum %d\n", offload());
  return 0;
}
#endif
