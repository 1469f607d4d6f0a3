// Every shape of collective on 3 ranks, with nonsense wherever MPI ignores an argument.
#include <sys/mman.h>

#include "mpi/expected.h"

#define NO_TYPE MPI_DATATYPE_NULL
#define WORLD MPI_COMM_WORLD

static int out[64];
static int in[64];
static const int counts[] = {1, 2, 3, 4};
static const int places[] = {0, 8, 16, 24};

static void rooted(void) {
  const int is_root = rank == 1;
  const int own = 4 * counts[rank];
  COUNTED(is_root ? 20 : 0, is_root ? 0 : 20, MPI_Bcast, in, 5, MPI_INT, 1, WORLD);
  COUNTED(12, is_root ? 12 : 0, MPI_Reduce, out, in, 3, MPI_INT, MPI_SUM, 1, WORLD);
  if (is_root) {
    COUNTED(0, 24, MPI_Gather, MPI_IN_PLACE, 9, NO_TYPE, in, 2, MPI_INT, 1, WORLD);
    COUNTED(own, 24, MPI_Gatherv, out, 2, MPI_INT, in, counts, places, MPI_INT, 1, WORLD);
    COUNTED(24, 8, MPI_Scatter, out, 2, MPI_INT, in, 2, MPI_INT, 1, WORLD);
    COUNTED(24, 0, MPI_Scatterv, out, counts, places, MPI_INT, MPI_IN_PLACE, 9, NO_TYPE, 1, WORLD);
  } else {
    COUNTED(8, 0, MPI_Gather, out, 2, MPI_INT, NULL, 9, NO_TYPE, 1, WORLD);
    COUNTED(own, 0, MPI_Gatherv, out, own / 4, MPI_INT, NULL, NULL, NULL, NO_TYPE, 1, WORLD);
    COUNTED(0, 8, MPI_Scatter, NULL, 9, NO_TYPE, in, 2, MPI_INT, 1, WORLD);
    COUNTED(0, own, MPI_Scatterv, NULL, NULL, NULL, NO_TYPE, in, own / 4, MPI_INT, 1, WORLD);
  }
}

static void among_all(void) {
  const int own = 4 * counts[rank];
  const int each[] = {own / 4, own / 4, own / 4};
  const int ones[] = {1, 1, 1};
  const MPI_Datatype types[] = {MPI_CHAR, MPI_INT, MPI_DOUBLE};
  const MPI_Datatype mine[] = {types[rank], types[rank], types[rank]};
  const int my_size = rank == 0 ? 1 : 4 * rank;
  COUNTED(0, 0, MPI_Barrier, WORLD);
  COUNTED(16, 16, MPI_Allreduce, MPI_IN_PLACE, in, 4, MPI_INT, MPI_MAX, WORLD);
  COUNTED(8, 8, MPI_Scan, out, in, 2, MPI_INT, MPI_SUM, WORLD);
  COUNTED(8, rank == 0 ? 0 : 8, MPI_Exscan, out, in, 2, MPI_INT, MPI_SUM, WORLD);
  COUNTED(24, own, MPI_Reduce_scatter, out, in, counts, MPI_INT, MPI_SUM, WORLD);
  COUNTED(24, 8, MPI_Reduce_scatter_block, out, in, 2, MPI_INT, MPI_SUM, WORLD);
  COUNTED(8, 24, MPI_Allgather, MPI_IN_PLACE, 9, NO_TYPE, in, 2, MPI_INT, WORLD);
  COUNTED(own, 24, MPI_Allgatherv, MPI_IN_PLACE, 9, NO_TYPE, in, counts, places, MPI_INT, WORLD);
  COUNTED(24, 24, MPI_Alltoall, MPI_IN_PLACE, 9, NO_TYPE, in, 2, MPI_INT, WORLD);
  COUNTED(3 * own, 24, MPI_Alltoallv, out, each, places, MPI_INT, in, counts, places, MPI_INT,
          WORLD);
  COUNTED(12, 12, MPI_Alltoallv, MPI_IN_PLACE, NULL, NULL, NO_TYPE, in, ones, places, MPI_INT,
          WORLD);
  COUNTED(3 * my_size, 13, MPI_Alltoallw, out, ones, places, mine, in, ones, places, types, WORLD);
}

static void not_blocking(void) {
  MPI_Request requests[3];
  MPI_Comm copy;
  COUNTED(0, 0, MPI_Comm_idup, WORLD, &copy, &requests[0]);
  MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
  COUNTED(0, 0, MPI_Ibarrier, copy, &requests[0]);
  COUNTED(8, 8, MPI_Iallreduce, out, in, 2, MPI_INT, MPI_SUM, copy, &requests[1]);
  COUNTED(4, 12, MPI_Iallgather, out, 1, MPI_INT, in + 8, 1, MPI_INT, copy, &requests[2]);
  MPI_Waitall(3, requests, MPI_STATUSES_IGNORE);
#if MPI_VERSION >= 4
  COUNTED(0, 0, MPI_Allreduce_init, out, in, 3, MPI_INT, MPI_SUM, copy, MPI_INFO_NULL, requests);
  for (int round = 0; round < 2; ++round) {
    COUNTED(12, 12, MPI_Start, requests);
    MPI_Wait(requests, MPI_STATUS_IGNORE);
  }
  MPI_Request_free(requests);
  const MPI_Count large_counts[] = {1, 2, 3};
  const MPI_Aint large_places[] = {0, 8, 16};
  COUNTED(4 * (rank + 1), 24, MPI_Allgatherv_c, out, rank + 1, MPI_INT, in, large_counts,
          large_places, MPI_INT, copy);
#endif
  MPI_Comm_free(&copy);
}

// Ranks 0 and 1 on one side, and 2 on the other.
static void between_groups(void) {
  MPI_Comm side;
  MPI_Comm inter;
  const int remote = rank == 2 ? 2 : 1;
  MPI_Comm_split(WORLD, rank == 2, 0, &side);
  MPI_Intercomm_create(side, 0, WORLD, rank == 2 ? 0 : 2, 5, &inter);
  MPI_Comm_set_name(inter, "inter");
  COUNTED(8, 8 * remote, MPI_Allgather, out, 2, MPI_INT, in, 2, MPI_INT, inter);
  if (rank == 2) {
    COUNTED(0, 12, MPI_Bcast, in, 3, MPI_INT, 1, inter);
    COUNTED(0, 12, MPI_Gatherv, NULL, 9, NO_TYPE, in, counts, places, MPI_INT, MPI_ROOT, inter);
    COUNTED(4, 0, MPI_Send, out, 1, MPI_INT, 1, 0, inter);
    expect_messages(1, 1, 4);
  } else {
    COUNTED(12 * rank, 0, MPI_Bcast, in, 3, MPI_INT, rank == 1 ? MPI_ROOT : MPI_PROC_NULL, inter);
    COUNTED(4 * (rank + 1), 0, MPI_Gatherv, out, rank + 1, MPI_INT, NULL, NULL, NULL, NO_TYPE, 0,
            inter);
  }
  if (rank == 1) COUNTED(0, 4, MPI_Recv, in, 9, MPI_INT, 0, 0, inter, MPI_STATUS_IGNORE);
}

static void among_neighbours(void) {
  MPI_Comm line;
  MPI_Comm star;
  const int is_periodic = 0;
  const int sides = rank == 1 ? 2 : 1;
  MPI_Cart_create(WORLD, 1, &size, &is_periodic, 0, &line);
  COUNTED(8, 8 * sides, MPI_Neighbor_allgather, out, 2, MPI_INT, in, 2, MPI_INT, line);
  COUNTED(12 * sides, 12 * sides, MPI_Neighbor_alltoall, out, 3, MPI_INT, in, 3, MPI_INT, line);

  const int hub = 0;
  const int spokes[] = {1, 2};
  MPI_Dist_graph_create_adjacent(WORLD, rank == 0 ? 2 : 0, spokes, counts, rank == 0 ? 0 : 1, &hub,
                                 counts, MPI_INFO_NULL, 0, &star);
  COUNTED(4 * rank, rank == 0 ? 12 : 0, MPI_Neighbor_alltoallv, out, &rank, places, MPI_INT, in,
          counts, places, MPI_INT, star);
}

// Alone, a broadcast touches no memory.
static void huge(void) {
  const double gib = 1 << 30;
  void* room = mmap(NULL, 5UL << 30, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  MPI_Datatype type;
  MPI_Type_contiguous(1 << 30, MPI_BYTE, &type);
  MPI_Type_commit(&type);
  COUNTED(3 * gib, 0, MPI_Bcast, room, 3, type, 0, MPI_COMM_SELF);
#if MPI_VERSION >= 4
  COUNTED(5 * gib, 0, MPI_Bcast_c, room, 5L << 30, MPI_BYTE, 0, MPI_COMM_SELF);
#endif
  MPI_Type_free(&type);
}

static void short_lived_communicators(void) {
  for (int i = 0; i < 3000; ++i) {
    MPI_Comm copy;
    COUNTED(0, 0, MPI_Comm_dup, MPI_COMM_SELF, &copy);
    COUNTED(4, 4, MPI_Allreduce, out, in, 1, MPI_INT, MPI_SUM, copy);
    MPI_Comm_free(&copy);
  }
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  find_place();
  rooted();
  among_all();
  not_blocking();
  between_groups();
  among_neighbours();
  huge();
  short_lived_communicators();
  return finish();
}
