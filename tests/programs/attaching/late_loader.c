// Calls a function of a library that it loads while running, as Python does.
#include <dlfcn.h>
#include <stdio.h>

int main(int count, char** words) {
#pragma omp parallel
  __asm__ volatile("");
  void* library = count == 3 ? dlopen(words[1], RTLD_NOW) : NULL;
  if (library == NULL) {
    fprintf(stderr, "%s\n", dlerror());
    return 1;
  }
  int (*function)(void) = (int (*)(void))dlsym(library, words[2]);
  printf("truth result %d\n", function());
  return 0;
}
