// Messages and collectives whose ends are hard to pair; the first argument picks the case.
#include "mpi/expected.h"

static int boxes[8];

static void send_sizes(void) {
  for (int ints = 1; ints <= 4; ++ints) MPI_Send(boxes, ints, MPI_INT, 1, 0, MPI_COMM_WORLD);
}

// The first message goes to a freed request, and the second is too long for its buffer.
static void lose_receives(int source) {
  MPI_Request request;
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  if (rank == 1) {
    MPI_Irecv(boxes + 7, 1, MPI_INT, source, 0, MPI_COMM_WORLD, &request);
    MPI_Request_free(&request);
  }
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank == 0) return send_sizes();
  MPI_Irecv(boxes, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, &request);
  REQUIRE(MPI_Wait(&request, MPI_STATUS_IGNORE) != MPI_SUCCESS);
  for (int i = 0; i < 2; ++i) MPI_Recv(boxes, 4, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void start_in_different_orders(void) {
#if MPI_VERSION >= 4
  MPI_Request requests[2];
  MPI_Barrier_init(MPI_COMM_WORLD, MPI_INFO_NULL, &requests[0]);
  MPI_Bcast_init(boxes, 1, MPI_INT, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &requests[1]);
  for (int round = 0; round < 3; ++round) {
    MPI_Start(&requests[rank]);
    MPI_Start(&requests[1 - rank]);
    MPI_Status statuses[2];
    MPI_Waitall(2, requests, statuses);
    MPI_Request plain;
    MPI_Ibarrier(MPI_COMM_WORLD, &plain);
    MPI_Wait(&plain, MPI_STATUS_IGNORE);
  }
  for (int i = 0; i < 2; ++i) MPI_Request_free(&requests[i]);
#endif
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  find_place();
  if (strcmp(argv[1], "lost") == 0) lose_receives(0);
  if (strcmp(argv[1], "lost_wildcard") == 0) lose_receives(MPI_ANY_SOURCE);
  if (strcmp(argv[1], "persistent") == 0) start_in_different_orders();
  MPI_Barrier(MPI_COMM_WORLD);
  return MPI_Finalize();
}
