// Ways to begin and end MPI; the first argument picks one.
#include <unistd.h>

#include "mpi/expected.h"

static void sum_ranks(MPI_Comm comm) {
  int sum = 0;
  COUNTED(4, 4, MPI_Allreduce, &rank, &sum, 1, MPI_INT, MPI_SUM, comm);
  REQUIRE(sum == size * (size - 1) / 2);
}

static void end_late(void) {
  sum_ranks(MPI_COMM_WORLD);
  finish();
}

static int ends_in_destructor;
__attribute__((destructor)) static void destructor(void) {
  if (ends_in_destructor) end_late();
}

// Rank 1 answers from within MPI_Finalize, for which rank 0 waits before it calls its own.
static int answer(MPI_Comm comm, int key, void* value, void* extra) {
  COUNTED(4, 0, MPI_Send, &rank, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
  expect_messages(0, 1, 4);
  return MPI_SUCCESS;
}

static void talk_from_callback(void) {
  int key;
  if (rank == 0) COUNTED(0, 4, MPI_Recv, &key, 1, MPI_INT, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, answer, &key, NULL);
  if (rank == 1) MPI_Comm_set_attr(MPI_COMM_SELF, key, NULL);
  MPI_Finalize();
  MPI_Finalized(&key);
  REQUIRE(key);
  tell_expected();
}

#ifdef MPI_SESSION_NULL
static void use_session(void) {
  MPI_Session session;
  MPI_Group group;
  MPI_Comm comm;
  COUNTED(0, 0, MPI_Session_init, MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
  MPI_Group_from_session_pset(session, "mpi://WORLD", &group);
  MPI_Comm_create_from_group(group, "all", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &comm);
  MPI_Comm_rank(comm, &rank);
  MPI_Comm_size(comm, &size);
  sum_ranks(comm);
  int box = 0;
  COUNTED(4, 4, MPI_Sendrecv_replace, &box, 1, MPI_INT, 1 - rank, 0, 1 - rank, 0, comm,
          MPI_STATUS_IGNORE);
  expect_messages(1 - rank, 1, 4);
  MPI_Group_free(&group);
  MPI_Comm_free(&comm);
  COUNTED(0, 0, MPI_Session_finalize, &session);
  tell_expected();
}
#endif

static void spawn(char* program) {
  MPI_Comm others;
  int box = 0;
  MPI_Comm_get_parent(&others);
  if (others != MPI_COMM_NULL) {
    MPI_Recv(&box, 1, MPI_INT, 0, 0, others, MPI_STATUS_IGNORE);
  } else {
    char* arguments[] = {"spawn", NULL};
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    const int error = MPI_Comm_spawn(program, arguments, 1, MPI_INFO_NULL, 0, MPI_COMM_WORLD,
                                     &others, MPI_ERRCODES_IGNORE);
    tell_truth("spawned", error == MPI_SUCCESS);
    if (error != MPI_SUCCESS) return;
    MPI_Send(&box, 1, MPI_INT, 0, 0, others);
  }
  MPI_Comm_disconnect(&others);
}

// Rank 0 waits in a barrier, and rank 1 for two messages. Rank 2 ends the job later.
static void hang(void) {
  int boxes[2];
  MPI_Request requests[2];
  if (rank == 0) MPI_Barrier(MPI_COMM_WORLD);
  if (rank == 1) {
    MPI_Irecv(&boxes[0], 1, MPI_INT, 0, 11, MPI_COMM_WORLD, &requests[0]);
    MPI_Irecv(&boxes[1], 1, MPI_INT, MPI_ANY_SOURCE, 12, MPI_COMM_WORLD, &requests[1]);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  }
  usleep(1500000);
  MPI_Abort(MPI_COMM_WORLD, 9);
}

int main(int argc, char** argv) {
  const char* way = argv[1];
#ifdef MPI_SESSION_NULL
  if (strcmp(way, "session") == 0) return use_session(), 0;
#endif
  if (strcmp(way, "spawn") == 0) {
    // Open MPI's shared memory does not reach another world; the loopback device does.
    setenv("OMPI_MCA_btl", "self,tcp", 1);
    setenv("OMPI_MCA_btl_tcp_if_include", "lo", 1);
  }
  MPI_Init(&argc, &argv);
  find_place();
  sum_ranks(MPI_COMM_WORLD);
  if (strcmp(way, "atexit") == 0) return atexit(end_late);
  if (strcmp(way, "mixed") == 0) {
    ends_in_destructor = rank;
    if (rank == 0) end_late();
    return 0;
  }
  if (strcmp(way, "destructor") == 0) return ends_in_destructor = 1, 0;
  if (strcmp(way, "callback") == 0) return talk_from_callback(), 0;
  if (strcmp(way, "spawn") == 0) spawn(argv[0]);
  if (strcmp(way, "hang") == 0) hang();
  return finish();
}
