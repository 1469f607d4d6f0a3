// Usage: mixes KIND COUNT. Each kind fills a trace with other records.
#include <fcntl.h>
#include <mpi.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "truth.h"

static int rank, size;
static volatile int sink;

static void ping_pong(int count) {
  char bytes[64] = {0};
  for (int i = 0; i < count; ++i) {
    for (int turn = 0; turn < 2; ++turn) {
      if (rank % 2 == turn) {
        MPI_Send(bytes, 1 + i % 64, MPI_CHAR, rank ^ 1, 5, MPI_COMM_WORLD);
      } else {
        MPI_Recv(bytes, 64, MPI_CHAR, rank ^ 1, 5, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
      }
    }
  }
}

static void halo(int count) {
  static double out[100], in[100];
  for (int i = 0; i < count; ++i) {
    MPI_Request requests[2];
    MPI_Irecv(in, 100, MPI_DOUBLE, (rank + size - 1) % size, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Isend(out, 100, MPI_DOUBLE, (rank + 1) % size, 0, MPI_COMM_WORLD, &requests[1]);
    MPI_Status statuses[2];
    MPI_Waitall(2, requests, statuses);
    MPI_Allreduce(out, in, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  }
}

static void slow_halo(int count) {
  const double begin = seconds_on(CLOCK_REALTIME);
  MPI_Barrier(MPI_COMM_WORLD);
  for (int i = 0; i < count; ++i) {
    compute_for(0.001);
    halo(1);
    ping_pong(1);
  }
  if (rank == size - 1) tell_truth("seconds", seconds_on(CLOCK_REALTIME) - begin);
}

static void polls(int count) {
  for (int i = 0, found = 0; i < count; ++i) {
    MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
  }
}

// As daemons and careless launchers do, and then the number goes to a file of the program's.
static void closes_files(int count) {
  polls(count);
  for (int number = 3; number < 256; ++number) {
    char path[64], target[512] = {0};
    snprintf(path, sizeof path, "/proc/self/fd/%d", number);
    if (readlink(path, target, sizeof target - 1) > 0 && strstr(target, "waitscope-trace")) {
      dup2(open("own", O_WRONLY | O_CREAT, 0600), number);
    }
  }
  polls(count);
}

// Rank 0 pauses alone, so its peer has messages that it lacks.
static void lone_pause(int count) {
  halo(count);
  ping_pong(count);
  if (rank == 0) MPI_Pcontrol(0);
  compute_for(0.05);
  halo(7);
  ping_pong(7);
#pragma omp parallel
  sink = 1;
  if (rank == 0) MPI_Pcontrol(1);
  halo(count);
  ping_pong(count);
}

static void regions(int count) {
  for (int i = 0; i < count; ++i) {
#pragma omp parallel for
    for (int j = 0; j < 8; ++j) sink = j;
  }
}

static void locks(int count) {
#pragma omp parallel
  for (int i = 0; i < count; ++i) {
#pragma omp critical
    sink = i;
  }
}

static void tasks(int count) {
#pragma omp parallel
#pragma omp single
  for (int i = 0; i < count; ++i) {
#pragma omp task
    sink = i;
  }
}

static void untied_tasks(int count) {
#pragma omp parallel
#pragma omp single
  for (int i = 0; i < count; ++i) {
#pragma omp task untied
    {
#pragma omp task
      sink = i;
#pragma omp taskwait
    }
  }
}

static void writes(int count) {
  const int file = open("data", O_WRONLY | O_CREAT, 0600);
  for (int i = 0; i < count; ++i) sink = (int)pwrite(file, "0123456789", 10, 0);
  FILE* text = fdopen(file, "w");
  for (int i = 0; i < count; ++i) fputs("buffered", text);
  fclose(text);
}

#define KIND(name) \
  if (strcmp(words[1], #name) == 0) name((int)strtol(words[2], NULL, 10))

int main(int count, char** words) {
  MPI_Init(&count, &words);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  KIND(ping_pong);
  KIND(halo);
  KIND(slow_halo);
  KIND(polls);
  KIND(closes_files);
  KIND(lone_pause);
  KIND(regions);
  KIND(locks);
  KIND(tasks);
  KIND(untied_tasks);
  KIND(writes);
  MPI_Finalize();
  return 0;
}
