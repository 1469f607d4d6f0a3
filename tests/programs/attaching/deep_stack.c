// Each thread reaches 100 MB down its stack, as Fortran's private arrays do.
int main(void) {
#pragma omp parallel
  {
    char array[100 << 20];
    volatile char* bytes = array;
    for (long i = sizeof array - 1; i > 0; i -= 1 << 20) bytes[i] = 1;
  }
  return 0;
}
