// Writes one byte to each of so many files.
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int main(int argc, char** argv) {
  for (long i = strtol(argv[argc - 1], 0, 10); i > 0; --i) {
    char name[32];
    snprintf(name, sizeof name, "part-%ld.dat", i);
    const int file = creat(name, 0600);
    if (write(file, "x", 1) != 1 || close(file) != 0 || unlink(name) != 0) return 1;
  }
  return 0;
}
