// The corners of point-to-point traffic, in a ring of at least 3 ranks.
#include "mpi/expected.h"

static int next;
static int previous;
static int out[64];
static int in[64];

static void send_ints(int count, int to, int world_to, MPI_Comm comm, MPI_Request* request) {
  COUNTED(4 * count, 0, MPI_Isend, out, count, MPI_INT, to, 7, comm, request);
  expect_messages(world_to, 1, 4 * count);
}

static void short_message_from_anyone_on_reversed_ranks(void) {
  MPI_Comm reversed;
  MPI_Request request;
  MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, &reversed);
  MPI_Comm_set_name(reversed, "reversed");
  send_ints(3, size - 1 - next, next, reversed, &request);
  COUNTED(0, 12, MPI_Recv, in, 64, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, reversed,
          MPI_STATUS_IGNORE);
  REQUIRE(in[0] == previous);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Comm_free(&reversed);
}

static void no_message(void) {
  MPI_Request requests[2];
  MPI_Status status;
  int was_cancelled;
  COUNTED(0, 0, MPI_Send, out, 5, MPI_INT, MPI_PROC_NULL, 0, MPI_COMM_WORLD);
  COUNTED(0, 0, MPI_Recv, in, 5, MPI_INT, MPI_PROC_NULL, 0, MPI_COMM_WORLD, &status);
  COUNTED(0, 0, MPI_Isend, out, 5, MPI_INT, MPI_PROC_NULL, 0, MPI_COMM_WORLD, &requests[0]);
  COUNTED(0, 0, MPI_Irecv, in, 5, MPI_INT, MPI_PROC_NULL, 0, MPI_COMM_WORLD, &requests[1]);
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);

  COUNTED(0, 0, MPI_Irecv, in, 5, MPI_INT, previous, 99, MPI_COMM_WORLD, &requests[0]);
  MPI_Cancel(&requests[0]);
  MPI_Wait(&requests[0], &status);
  MPI_Test_cancelled(&status, &was_cancelled);
  REQUIRE(was_cancelled);

  MPI_Comm lenient;
  MPI_Comm_dup(MPI_COMM_WORLD, &lenient);
  MPI_Comm_set_errhandler(lenient, MPI_ERRORS_RETURN);
  REQUIRE(COUNTED(0, 0, MPI_Send, out, 5, MPI_INT, size + 5, 0, lenient) != MPI_SUCCESS);
  REQUIRE(COUNTED(0, 0, MPI_Send, out, 5, MPI_DATATYPE_NULL, next, 0, lenient) != MPI_SUCCESS);
  REQUIRE(COUNTED(0, 0, MPI_Recv, in, -1, MPI_INT, 0, 0, lenient, &status) != MPI_SUCCESS);
  REQUIRE(COUNTED(0, 0, MPI_Bcast, in, 1, MPI_INT, size + 5, lenient) != MPI_SUCCESS);
  MPI_Comm_free(&lenient);
}

static void persistent(void) {
  MPI_Request requests[3] = {MPI_REQUEST_NULL};
  int index;
  COUNTED(0, 0, MPI_Recv_init, in, 64, MPI_INT, MPI_ANY_SOURCE, 1, MPI_COMM_WORLD, &requests[1]);
  COUNTED(0, 0, MPI_Send_init, out, 6, MPI_INT, next, 1, MPI_COMM_WORLD, &requests[2]);
  for (int round = 0; round < 3; ++round) {
    COUNTED(24, 24, MPI_Startall, 2, &requests[1]);
    expect_messages(next, 1, 24);
    do MPI_Waitany(3, requests, &index, MPI_STATUS_IGNORE);
    while (index != MPI_UNDEFINED);
    MPI_Waitall(3, requests, MPI_STATUSES_IGNORE);
  }
  COUNTED(24, 0, MPI_Start, &requests[2]);
  expect_messages(next, 1, 24);
  MPI_Request_free(&requests[2]);
  COUNTED(0, 24, MPI_Start, &requests[1]);
  for (int is_done = 0; !is_done;) MPI_Request_get_status(requests[1], &is_done, MPI_STATUS_IGNORE);
  MPI_Request_free(&requests[1]);
}

static void matched_probes(void) {
  MPI_Request requests[3];
  MPI_Message message;
  send_ints(2, next, next, MPI_COMM_WORLD, &requests[0]);
  send_ints(9, next, next, MPI_COMM_WORLD, &requests[1]);
  COUNTED(0, 0, MPI_Probe, previous, 7, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  COUNTED(0, 0, MPI_Mprobe, MPI_ANY_SOURCE, 7, MPI_COMM_WORLD, &message, MPI_STATUS_IGNORE);
  COUNTED(0, 8, MPI_Mrecv, in, 64, MPI_INT, &message, MPI_STATUS_IGNORE);
  for (int found = 0; !found;) {
    COUNTED(0, 0, MPI_Improbe, previous, 7, MPI_COMM_WORLD, &found, &message, MPI_STATUS_IGNORE);
  }
  COUNTED(0, 36, MPI_Imrecv, in, 64, MPI_INT, &message, &requests[2]);
  MPI_Waitall(3, requests, MPI_STATUSES_IGNORE);
  COUNTED(0, 0, MPI_Mprobe, MPI_PROC_NULL, 7, MPI_COMM_WORLD, &message, MPI_STATUS_IGNORE);
  COUNTED(0, 0, MPI_Mrecv, in, 64, MPI_INT, &message, MPI_STATUS_IGNORE);
}

static void many_small_sends(void) {
  enum { kCount = 300 };
  static MPI_Request requests[2 * kCount];
  static int boxes[kCount];
  for (int i = 0; i < kCount; ++i) send_ints(1, next, next, MPI_COMM_WORLD, &requests[i]);
  for (int i = 0; i < kCount; ++i) {
    COUNTED(0, 4, MPI_Irecv, &boxes[i], 1, MPI_INT, previous, 7, MPI_COMM_WORLD,
            &requests[kCount + i]);
  }
  MPI_Waitall(2 * kCount, requests, MPI_STATUSES_IGNORE);
}

static void freed_before_completion(int ints) {
  MPI_Comm shifted;
  MPI_Datatype type;
  MPI_Request requests[2];
  MPI_Comm_split(MPI_COMM_WORLD, 0, next, &shifted);
  MPI_Type_contiguous(ints, MPI_INT, &type);
  MPI_Type_commit(&type);
  COUNTED(0, 4 * ints, MPI_Irecv, in, 2, type, MPI_ANY_SOURCE, 0, shifted, &requests[0]);
  COUNTED(4 * ints, 0, MPI_Isend, out, 1, type, (next + 1) % size, 0, shifted, &requests[1]);
  expect_messages(next, 1, 4 * ints);
  MPI_Type_free(&type);
  MPI_Comm_free(&shifted);
  MPI_Comm_dup(MPI_COMM_WORLD, &shifted);
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  MPI_Comm_free(&shifted);
}

static void exchanges(void) {
  COUNTED(20, 20, MPI_Sendrecv, out, 5, MPI_INT, next, 2, in, 64, MPI_INT, MPI_ANY_SOURCE, 2,
          MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  COUNTED(28, 28, MPI_Sendrecv_replace, in, 7, MPI_INT, next, 3, previous, 3, MPI_COMM_WORLD,
          MPI_STATUS_IGNORE);
  expect_messages(next, 2, 48);
}

#if MPI_VERSION >= 4
static void added_in_mpi_4(void) {
  MPI_Request requests[2];
  COUNTED(48, 0, MPI_Isend_c, out, 12, MPI_INT, next, 4, MPI_COMM_WORLD, &requests[0]);
  COUNTED(0, 48, MPI_Recv_c, in, 64, MPI_INT, previous, 4, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
  COUNTED(8, 8, MPI_Isendrecv, out, 2, MPI_INT, next, 5, in, 2, MPI_INT, previous, 5,
          MPI_COMM_WORLD, &requests[0]);
  MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
  expect_messages(next, 2, 56);

  MPI_Precv_init(in, 4, 3, MPI_INT, previous, 6, MPI_COMM_WORLD, MPI_INFO_NULL, &requests[0]);
  MPI_Psend_init(out, 4, 3, MPI_INT, next, 6, MPI_COMM_WORLD, MPI_INFO_NULL, &requests[1]);
  for (int round = 0; round < 2; ++round) {
    COUNTED(48, 48, MPI_Startall, 2, requests);
    expect_messages(next, 1, 48);
    COUNTED(0, 0, MPI_Pready_range, 0, 3, requests[1]);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  }
  MPI_Request_free(&requests[0]);
  MPI_Request_free(&requests[1]);
}
#endif

static void paused(void) {
  MPI_Pcontrol(0);
  MPI_Sendrecv(out, 5, MPI_INT, next, 8, in, 5, MPI_INT, previous, 8, MPI_COMM_WORLD,
               MPI_STATUS_IGNORE);
  MPI_Bcast(in, 5, MPI_INT, 0, MPI_COMM_WORLD);
  MPI_Pcontrol(1);
}

int main(int argc, char** argv) {
  COUNTED(0, 0, MPI_Init, &argc, &argv);
  find_place();
  next = (rank + 1) % size;
  previous = (rank + size - 1) % size;
  out[0] = rank;
  short_message_from_anyone_on_reversed_ranks();
  no_message();
  persistent();
  matched_probes();
  many_small_sends();
  freed_before_completion(5);
  freed_before_completion(11);
  paused();
  exchanges();
#if MPI_VERSION >= 4
  added_in_mpi_4();
#endif
  expect_calls("MPI_Finalize", 1, 0, 0);
  return finish();
}
