// Runs the main of a shared library, as Python loads mpi4py: late, and with its symbols kept local.
#include <dlfcn.h>

int main(int argc, char** argv) {
  int (*is_initialised)(int*) = (int (*)(int*))dlsym(RTLD_DEFAULT, "MPI_Initialized");
  int flag = 0;
  if (is_initialised && (is_initialised(&flag) != 0 || flag)) return 4;
  void* library = dlopen(argv[1], RTLD_NOW | RTLD_LOCAL);
  return library ? ((int (*)(int, char**))dlsym(library, "main"))(argc - 1, argv + 1) : 5;
}
