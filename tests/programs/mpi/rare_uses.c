// Uses of MPI that the standard allows and few programs make; the first argument picks one.
#include <pthread.h>
#include <unistd.h>

#include "mpi/expected.h"

static void sum_ranks(MPI_Comm comm) {
  int sum = 0;
  MPI_Comm_rank(comm, &rank);
  MPI_Comm_size(comm, &size);
  COUNTED(4, 4, MPI_Allreduce, &rank, &sum, 1, MPI_INT, MPI_SUM, comm);
  REQUIRE(sum == size * (size - 1) / 2);
}

#ifdef MPI_SESSION_NULL
// Steps: I and F are MPI_Init and MPI_Finalize, and ( and ) open and close a session. After each,
// whichever of the two is open does a reduction.
static void mix_models(const char* steps) {
  MPI_Session session;
  MPI_Group group;
  MPI_Comm of_session = MPI_COMM_NULL;
  int has_world = 0;
  for (; *steps != '\0'; ++steps) {
    if (*steps == 'I') has_world = MPI_Init(NULL, NULL) == MPI_SUCCESS;
    if (*steps == 'F') has_world = MPI_Finalize() != MPI_SUCCESS;
    if (*steps == '(') {
      MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
      MPI_Group_from_session_pset(session, "mpi://WORLD", &group);
      MPI_Comm_create_from_group(group, "all", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &of_session);
      MPI_Group_free(&group);
    }
    if (*steps == ')') MPI_Comm_free(&of_session), MPI_Session_finalize(&session);
    if (has_world) sum_ranks(MPI_COMM_WORLD);
    if (of_session != MPI_COMM_NULL) sum_ranks(of_session);
  }
  tell_expected();
}
#endif

static void finalise_on_error(MPI_Comm* comm, int* error, ...) { exit(finish()); }

static void abort_on_error(MPI_Comm* comm, int* error, ...) { MPI_Abort(*comm, 9); }

static void fail_with(MPI_Comm_errhandler_function* function) {
  MPI_Errhandler handler;
  MPI_Comm_create_errhandler(function, &handler);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
  MPI_Send(&rank, 1, MPI_INT, size, 0, MPI_COMM_WORLD);
  REQUIRE(!"the handler returned");
}

static MPI_Datatype committed_ints(int count) {
  MPI_Datatype type;
  MPI_Type_contiguous(count, MPI_INT, &type);
  MPI_Type_commit(&type);
  return type;
}

static int boxes[100];

// Rank 1 receives only after this has let it.
static void* free_during_send(void* type) {
  usleep(300000);
  MPI_Type_free(type);
  MPI_Barrier(MPI_COMM_WORLD);
  return NULL;
}

static void free_datatypes(void) {
  if (rank == 1) {
    MPI_Barrier(MPI_COMM_WORLD);
    for (int ints = 10; ints <= 30; ints += 10) {
      COUNTED(0, 4 * ints, MPI_Recv, boxes, 100, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    return;
  }
  pthread_t thread;
  const MPI_Datatype sent = committed_ints(10);
  MPI_Datatype type = sent;
  pthread_create(&thread, NULL, free_during_send, &type);
  COUNTED(40, 0, MPI_Ssend, boxes, 1, sent, 1, 0, MPI_COMM_WORLD);
  pthread_join(thread, NULL);
  // These are likely to get the same handle.
  for (int ints = 20; ints <= 30; ints += 10) {
    MPI_Request request;
    type = committed_ints(ints);
    COUNTED(4 * ints, 0, MPI_Issend, boxes, 1, type, 1, 0, MPI_COMM_WORLD, &request);
    MPI_Type_free(&type);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  }
  expect_messages(1, 3, 240);
}

// On a library that cancels every send to itself with tag 7; see cancels_sends.c.
static void cancel_sends(void) {
  MPI_Request request;
  MPI_Status status;
  int is_cancelled = 0;
  COUNTED(0, 0, MPI_Issend, boxes, 10, MPI_INT, rank, 7, MPI_COMM_WORLD, &request);
  MPI_Cancel(&request);
  MPI_Wait(&request, &status);
  MPI_Test_cancelled(&status, &is_cancelled);
  REQUIRE(is_cancelled);
  COUNTED(0, 0, MPI_Issend, boxes, 20, MPI_INT, rank, 7, MPI_COMM_WORLD, &request);
  MPI_Cancel(&request);
  MPI_Request_free(&request);

  // It comes too late for this one.
  COUNTED(120, 0, MPI_Issend, boxes, 30, MPI_INT, rank, 0, MPI_COMM_WORLD, &request);
  COUNTED(0, 120, MPI_Recv, boxes + 50, 30, MPI_INT, rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Cancel(&request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  expect_messages(rank, 1, 120);
}

int main(int argc, char** argv) {
  const char* use = argv[1];
#ifdef MPI_SESSION_NULL
  if (strcmp(use, "mix") == 0) return mix_models(argv[2]), 0;
#endif
  // With threads, MPICH holds its lock during an error handler, which then cannot end the job.
  int level = strcmp(use, "free_datatypes") == 0 ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE;
  MPI_Init_thread(&argc, &argv, level, &level);
  sum_ranks(MPI_COMM_WORLD);
  if (strcmp(use, "finalise_on_error") == 0) fail_with(finalise_on_error);
  if (strcmp(use, "abort_on_error") == 0) fail_with(abort_on_error);
  if (strcmp(use, "free_datatypes") == 0) free_datatypes();
  if (strcmp(use, "cancel_sends") == 0) cancel_sends();
  return finish();
}
