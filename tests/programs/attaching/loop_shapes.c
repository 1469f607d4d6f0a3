// Loops, tasks and teams for which libomp's versions of GCC's entries go wrong. Each prints its
// sum.
#include <stdio.h>

#define PRAGMA(text) _Pragma(#text)

#define SHARED(clauses, header)                       \
  sum = 0;                                            \
  PRAGMA(omp parallel for clauses reduction(+ : sum)) \
  for                                                 \
    header sum += (long)i;                            \
  printf("%ld\n", sum)

#define TASKS(clauses, header)                    \
  sum = 0;                                        \
  PRAGMA(omp parallel)                            \
  PRAGMA(omp single)                              \
  PRAGMA(omp taskloop clauses reduction(+ : sum)) \
  for                                             \
    header sum += (long)i;                        \
  printf("%ld\n", sum)

int main(int count, char** words) {
  (void)words;
  const size_t size = 99 + (size_t)count;
  long sum;
  SHARED(schedule(dynamic), (size_t i = size; i > 0; i--));
  SHARED(schedule(guided), (size_t i = size; i > 2; i -= 3));
  SHARED(schedule(runtime), (size_t i = size; i > 0; i--));
  SHARED(schedule(dynamic, 7), (size_t i = 0; i < size; i++));
  TASKS(, (int i = (int)size; i > 10; i -= 3));
  TASKS(num_tasks(7), (size_t i = size; i > 0; i--));
  TASKS(if (count < 0), (int i = (int)size; i > 0; i--));
  TASKS(grainsize(8), (int i = 0; i < (int)size; i++));
  TASKS(, (int i = 5; i < count; i++));
  TASKS(, (int i = -10; i < (int)size; i++));
  static long large[1 << 17];
  large[9] = count;
  sum = 0;
#pragma omp parallel
#pragma omp single
#pragma omp taskloop num_tasks(2) firstprivate(large) reduction(+ : sum)
  for (int i = 0; i < (int)size; i++) sum += large[i];
  printf("%ld\n", sum);
  long row[count + 1];
  row[0] = 3;
#ifndef __clang__  // It refuses such arrays in a task.
#pragma omp parallel
#pragma omp single
#pragma omp task firstprivate(row) if (count < 0)
  row[0] = 9;
#endif
  sum = 0;
#pragma omp teams num_teams(5) reduction(+ : sum)
  sum += 1;
  printf("%ld %ld\n", row[0], sum);
#ifdef DOACROSS
#pragma omp parallel for ordered(1) num_threads(1)
  for (int i = 1; i < 20; ++i) {
#pragma omp ordered depend(sink : i - 1)
    sum += i;
#pragma omp ordered depend(source)
  }
  printf("%ld\n", sum);
#endif
  return 0;
}
