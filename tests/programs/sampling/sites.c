// One barrier in the program, and with -DLIBRARY one in a shared library.
#include <mpi.h>

void library_step(void);

#ifdef LIBRARY
void library_step(void) {
  MPI_Barrier(MPI_COMM_WORLD);
  __asm__ volatile("");
}
#else
int main(int count, char** arguments) {
  MPI_Init(&count, &arguments);
  MPI_Barrier(MPI_COMM_WORLD);
  library_step();
  MPI_Finalize();
}
#endif
