// Closes every descriptor, as a daemon does, and then reads a file through the same numbers.
#define _GNU_SOURCE
#include <fcntl.h>
#include <unistd.h>

#include "truth.h"

int main(int count, char** words) {
  (void)count;
  closefrom(3);
  int files[16];
  for (int i = 0; i < 16; ++i) files[i] = open(words[0], O_RDONLY);
#pragma omp parallel num_threads(1)
  compute_for(0.001);
  double moved = 0;
  for (int i = 0; i < 16; ++i) moved += (double)lseek(files[i], 0, SEEK_CUR);
  tell_truth("moved", moved);
}
