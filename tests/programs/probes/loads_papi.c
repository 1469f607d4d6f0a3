// Loads uses_papi.c, built as the library that is named, as a plugin or a Python module would be.
#include <dlfcn.h>

int main(int count, char** words) {
  void* plugin = count == 2 ? dlopen(words[1], RTLD_NOW) : 0;
  if (plugin == 0) return 3;
  int (*run)(void) = dlsym(plugin, "main");
  return run();
}
