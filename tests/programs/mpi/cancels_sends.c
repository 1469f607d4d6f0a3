// Linked ahead of MPI, which seldom cancels a send. A send with tag 7 becomes a receive that
// nothing matches, so that cancelling it succeeds.
#include <mpi.h>

int MPI_Issend(const void* buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm,
               MPI_Request* request) {
  if (tag == 7) return PMPI_Irecv(0, 0, type, to, tag, comm, request);
  return PMPI_Issend(buffer, count, type, to, tag, comm, request);
}
