// Lets MPI and OpenMP do I/O and wait in their own ways, and does neither itself.
#include <mpi.h>
#include <unistd.h>

int main(int argc, char** argv) {
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
  for (int i = 0; i < 3; ++i) {
#pragma omp parallel
    __asm__ volatile("");
    usleep(20000);
  }
  static char data[4096];
  MPI_File file;
  MPI_File_open(MPI_COMM_WORLD, "shared", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &file);
  MPI_File_write_all(file, data, sizeof data, MPI_BYTE, MPI_STATUS_IGNORE);
  MPI_File_close(&file);
  return MPI_Finalize();
}
