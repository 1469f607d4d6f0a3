// MPI operations for tools/bench. The first argument names one; a second asks for threads.
#include <mpi.h>
#include <string.h>

#include "timing.h"

enum { kOpenRequests = 10000, kCommunicators = 1000, kSites = 10000, kDepth = 100 };

static int rank;
static double out;
static double in[kOpenRequests];
static MPI_Request requests[kOpenRequests];
static MPI_Comm copies[kCommunicators];

#define PROBE MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);

static void iprobe(int count) {
  for (int i = 0, found; i < count; ++i) PROBE
}

static void allreduce(int count) {
  for (int i = 0; i < count; ++i) MPI_Allreduce(&out, in, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}

static inline void exchange_on(MPI_Comm comm) {
  MPI_Irecv(in, 1, MPI_DOUBLE, 0, 0, comm, &requests[0]);
  MPI_Isend(&out, 1, MPI_DOUBLE, 0, 0, comm, &requests[1]);
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
}

static void exchange(int count) {
  for (int i = 0; i < count; ++i) exchange_on(MPI_COMM_WORLD);
}

static void sendrecv(int count) {
  for (int i = 0; i < count; ++i) {
    MPI_Sendrecv(&out, 1, MPI_DOUBLE, 0, 0, in, 1, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
  }
}

static void ping_pong(int count) {
  for (int i = 0; i < count; ++i) {
    if (rank == 0) MPI_Send(&out, 1, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD);
    MPI_Recv(in, 1, MPI_DOUBLE, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (rank == 1) MPI_Send(&out, 1, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD);
  }
}

static void comm_rank(int count) {
  for (int i = 0; i < count; ++i) MPI_Comm_rank(MPI_COMM_WORLD, &rank);
}

static void many_requests(int count) {
  for (int i = 0; i < count; ++i) {
    MPI_Irecv(&in[i], 1, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD, &requests[i]);
  }
  for (int i = 0; i < count; ++i) MPI_Send(&out, 1, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD);
  MPI_Waitall(count, requests, MPI_STATUSES_IGNORE);
}

static void many_communicators(int count) {
  for (int i = 0; i < count; ++i) exchange_on(copies[i % kCommunicators]);
}

#define TEN(code) code code code code code code code code code code

__attribute__((optnone)) static void many_sites(int count) {
  for (int i = 0, found; i < count; i += kSites) {
    TEN(TEN(TEN(TEN(PROBE))))
  }
}

__attribute__((noinline)) static void descend(int depth, int count) {
  if (depth == 0) iprobe(count);
  if (depth > 0) descend(depth - 1, count);
  __asm__ volatile("");
}

static void deep_path(int count) { descend(kDepth, count); }

int main(int argc, char** argv) {
  const struct {
    const char* name;
    void (*batch)(int);
    int count;
  } operations[] = {{"iprobe", iprobe, 10000},
                    {"many_iprobes", iprobe, 10000000},
                    {"allreduce", allreduce, 10000},
                    {"exchange", exchange, 3000},
                    {"sendrecv", sendrecv, 3000},
                    {"ping_pong", ping_pong, 1000},
                    {"comm_rank", comm_rank, 30000},
                    {"requests", many_requests, kOpenRequests},
                    {"communicators", many_communicators, 3 * kCommunicators},
                    {"sites", many_sites, kSites},
                    {"deep", deep_path, 10000}};
  int level;
  MPI_Init_thread(&argc, &argv, argc > 2 ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE, &level);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (size_t i = 0; i < sizeof operations / sizeof *operations; ++i) {
    if (strcmp(argv[1], operations[i].name) != 0) continue;
    for (int k = 0; operations[i].batch == many_communicators && k < kCommunicators; ++k) {
      MPI_Comm_dup(MPI_COMM_WORLD, &copies[k]);
    }
    time_batches(operations[i].batch, operations[i].count);
  }
  return MPI_Finalize();
}
