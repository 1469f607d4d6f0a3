// Usage: late_ranks SCENARIO, on 3 ranks. In each round, one rank comes late after a region "cause"
// and another waits for it.
#include <mpi.h>

#include "delay.h"

enum { kRounds = 3, kLarge = 1 << 20 };
static int rank, late, early, value;
static char large[kLarge];
static MPI_Comm pair;
static MPI_Request request;
static MPI_Win window;

static void tell_arrival(void) {
  if (rank == early) tell_wait_begins();
  if (rank == late) tell_wait_ends();
}

// Right before the calls that meet. The early rank's own work is hidden behind the late rank's.
static void arrive(void) {
  if (rank == late) delay("cause", 0.08);
  if (rank == early) delay("hidden", 0.01);
  tell_arrival();
}

static void send_late(void) {
  if (rank == late) MPI_Send(&value, 1, MPI_INT, early, 3, MPI_COMM_WORLD);
}

static void late_sender(void) {
  arrive();
  send_late();
  if (rank == early) MPI_Recv(&value, 1, MPI_INT, late, 3, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void late_receiver(void) {
  arrive();
  if (rank == early) MPI_Ssend(&value, 1, MPI_INT, late, 3, MPI_COMM_WORLD);
  if (rank == late) MPI_Recv(&value, 1, MPI_INT, early, 3, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void large_isend(void) {
  if (rank == early) MPI_Isend(large, kLarge, MPI_CHAR, late, 3, MPI_COMM_WORLD, &request);
  arrive();
  if (rank == early) MPI_Wait(&request, MPI_STATUS_IGNORE);
  if (rank == late) MPI_Recv(large, kLarge, MPI_CHAR, early, 3, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

// The third rank's message comes first.
static void wildcards(void) {
  int values[2];
  MPI_Request requests[2];
  MPI_Status statuses[2];
  for (int i = 0; i < 2 && rank == early; ++i) {
    MPI_Irecv(&values[i], 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &requests[i]);
  }
  arrive();
  if (rank != early) MPI_Send(&value, 1, MPI_INT, early, rank, MPI_COMM_WORLD);
  if (rank == early) MPI_Waitall(2, requests, statuses);
}

static void persistent(void) {
  if (rank == early) MPI_Recv_init(&value, 1, MPI_INT, late, 3, MPI_COMM_WORLD, &request);
  if (rank == early) MPI_Start(&request);
  arrive();
  send_late();
  if (rank == early) MPI_Wait(&request, MPI_STATUS_IGNORE);
  if (rank == early) MPI_Request_free(&request);
}

static void probe(void) {
  arrive();
  send_late();
  if (rank != early) return;
  MPI_Probe(MPI_ANY_SOURCE, 3, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Recv(&value, 1, MPI_INT, late, 3, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void subcommunicator(void) {
  arrive();
  if (rank != 1) MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT, MPI_SUM, pair);
}

static void broadcast(void) {
  arrive();
  if (rank != 1) MPI_Bcast(&value, 1, MPI_INT, late == 0, pair);
}

static void reduce(void) {
  int sum;
  arrive();
  if (rank != 1) MPI_Reduce(&value, &sum, 1, MPI_INT, MPI_SUM, early == 0, pair);
}

static void ibarrier(void) {
  arrive();
  if (rank == 1) return;
  MPI_Ibarrier(pair, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void fence(void) {
  arrive();
  if (rank != 1) MPI_Win_fence(0, window);
}

// The cause is a worker of the late rank.
static void hybrid(void) {
#pragma omp parallel num_threads(2)
  if (omp_get_thread_num() == 1 && rank == late) delay("cause", 0.08);
  if (rank == early) delay("hidden", 0.01);
  tell_arrival();
  if (rank != 1) MPI_Barrier(pair);
}

int main(int argc, char** argv) {
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &value);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  // Ranks 2 and 0, in that order.
  MPI_Comm_split(MPI_COMM_WORLD, rank == 1, -rank, &pair);
  MPI_Win_create(large, kLarge, 1, MPI_INFO_NULL, pair, &window);
  for (int round = 0; round < kRounds; ++round) {
    late = round % 2 == 0 ? 0 : 2;
    early = 2 - late;
    SCENARIO(late_sender);
    SCENARIO(late_receiver);
    SCENARIO(large_isend);
    SCENARIO(wildcards);
    SCENARIO(persistent);
    SCENARIO(probe);
    SCENARIO(subcommunicator);
    SCENARIO(broadcast);
    SCENARIO(reduce);
    SCENARIO(ibarrier);
    SCENARIO(fence);
    SCENARIO(hybrid);
    // So that the third rank's next message cannot overtake the late one.
    if (strcmp(argv[1], "wildcards") == 0) MPI_Barrier(MPI_COMM_WORLD);
  }
  if (rank == 2) delay("cause", 0.02);
  MPI_Win_free(&window);
  return MPI_Finalize();
}
