// Rank 1 lets messages pile up before it receives them. Usage: unmatched COUNT [world|dup]
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { kEarlyTag, kLastTag };

int main(int count, char** words) {
  int level, rank, value = 0;
  MPI_Init_thread(&count, &words, MPI_THREAD_SERIALIZED, &level);
  MPI_Comm communicator = MPI_COMM_WORLD;
  if (count > 2 && strcmp(words[2], "dup") == 0) MPI_Comm_dup(MPI_COMM_WORLD, &communicator);
  MPI_Comm_rank(communicator, &rank);
  const int messages = (int)strtol(words[1], NULL, 10);

  // The last message's receive is posted first, and rank 0 sends nothing more until the pile has
  // been seen, so nothing but the pile is ever unexpected then.
  if (rank == 0) {
    MPI_Recv(&value, 1, MPI_INT, 1, kLastTag, communicator, MPI_STATUS_IGNORE);
    for (int i = 0; i < messages; ++i) MPI_Send(&value, 1, MPI_INT, 1, kEarlyTag, communicator);
    MPI_Send(&value, 1, MPI_INT, 1, kLastTag, communicator);
    MPI_Recv(&value, 1, MPI_INT, 1, kLastTag, communicator, MPI_STATUS_IGNORE);
  } else {
    MPI_Request last;
    MPI_Irecv(&value, 1, MPI_INT, 0, kLastTag, communicator, &last);
    MPI_Send(&rank, 1, MPI_INT, 0, kLastTag, communicator);
    MPI_Wait(&last, MPI_STATUS_IGNORE);
    for (int i = 0; i < messages; ++i) {
      MPI_Recv(&value, 1, MPI_INT, 0, kEarlyTag, communicator, MPI_STATUS_IGNORE);
    }
    MPI_Send(&rank, 1, MPI_INT, 0, kLastTag, communicator);
  }
  if (communicator != MPI_COMM_WORLD) MPI_Comm_free(&communicator);

  MPI_Query_thread(&level);
  printf("truth keeps_level %d\n", level >= MPI_THREAD_SERIALIZED);
  int variables = 0;
  level = -1;
  MPI_T_init_thread(MPI_THREAD_SERIALIZED, &level);
  MPI_T_cvar_get_num(&variables);
  printf("truth can_use_mpi_t %d\n", level >= 0 && variables > 0);
  MPI_Finalize();
  return 0;
}
