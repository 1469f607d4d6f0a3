// A small hybrid program that raises about as many events as its argument says, and gives its peak
// memory in MB before any report is made. A second argument names another field of
// /proc/self/status.
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

#include "timing.h"

static double megabytes(const char* field) {
  double kilobytes = 0;
  char line[256];
  FILE* status = fopen("/proc/self/status", "r");
  while (fgets(line, sizeof line, status)) {
    if (strstr(line, field) == line) kilobytes = strtod(line + strlen(field), NULL);
  }
  fclose(status);
  return kilobytes / 1024;
}

int main(int argc, char** argv) {
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  for (long events = strtol(argv[1], NULL, 10); events > 0; events -= 1000) {
#pragma omp parallel for
    for (int i = 0; i < 500; ++i) {
#pragma omp task
      __asm__ volatile("");
    }
    int flag = 0;
    for (int i = 0; i < 496; ++i) MPI_Iprobe(0, 0, MPI_COMM_WORLD, &flag, MPI_STATUS_IGNORE);
    MPI_Allreduce(MPI_IN_PLACE, &flag, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  }
  tell_figure(megabytes(argc > 2 ? argv[2] : "VmHWM:"));
  return MPI_Finalize();
}
