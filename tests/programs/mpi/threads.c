// Threads that reuse each other's request handles, and complete each other's requests.
#include <pthread.h>

#include "mpi/expected.h"

enum { kThreads = 3, kRounds = 2000 };

static MPI_Request left_over[kThreads];
static char boxes[kThreads][16];

static void* exchange_with_self(void* number) {
  const int tag = (int)(long)number;
  char out[16] = {0};
  for (int round = 0; round < kRounds; ++round) {
    MPI_Request requests[2];
    MPI_Irecv(boxes[tag], 16, MPI_CHAR, rank, tag, MPI_COMM_WORLD, &requests[0]);
    MPI_Isend(out, tag + 1, MPI_CHAR, rank, tag, MPI_COMM_WORLD, &requests[1]);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  }
  MPI_Irecv(boxes[tag], 16, MPI_CHAR, MPI_ANY_SOURCE, tag, MPI_COMM_WORLD, &left_over[tag]);
  return NULL;
}

int main(int argc, char** argv) {
  int level;
  pthread_t threads[kThreads];
  MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &level);
  REQUIRE(level == MPI_THREAD_MULTIPLE);
  find_place();
  for (long i = 0; i < kThreads; ++i)
    pthread_create(&threads[i], NULL, exchange_with_self, (void*)i);
  for (int i = 0; i < kThreads; ++i) {
    pthread_join(threads[i], NULL);
    const int bytes = kRounds * (i + 1);
    COUNTED(9, 0, MPI_Send, "eight ch", 9, MPI_CHAR, rank, i, MPI_COMM_WORLD);
    expect_calls("MPI_Isend", kRounds, bytes, 0);
    expect_calls("MPI_Irecv", kRounds + 1, 0, bytes + 9);
    expect_messages(rank, kRounds + 1, bytes + 9);
  }
  MPI_Waitall(kThreads, left_over, MPI_STATUSES_IGNORE);
  return finish();
}
