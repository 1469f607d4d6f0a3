// One-sided calls and MPI-IO, on 2 ranks.
#include "mpi/expected.h"

static int out[64];
static int in[64];

static void one_sided(void) {
  const int other = 1 - rank;
  int* base;
  MPI_Win window;
  MPI_Request request;
  MPI_Win_allocate(sizeof in, 4, MPI_INFO_NULL, MPI_COMM_WORLD, &base, &window);
  COUNTED(0, 0, MPI_Win_fence, 0, window);
  COUNTED(12, 0, MPI_Put, out, 3, MPI_INT, other, 0, 3, MPI_INT, window);
  COUNTED(0, 0, MPI_Put, out, 3, MPI_INT, MPI_PROC_NULL, 0, 3, MPI_INT, window);
  COUNTED(0, 20, MPI_Get, in, 5, MPI_INT, other, 8, 5, MPI_INT, window);
  COUNTED(8, 0, MPI_Accumulate, out, 2, MPI_INT, other, 16, 2, MPI_INT, MPI_SUM, window);
  COUNTED(0, 0, MPI_Win_fence, MPI_MODE_NOSUCCEED, window);
  MPI_Win_lock(MPI_LOCK_SHARED, other, 0, window);
  COUNTED(4, 4, MPI_Fetch_and_op, out, in, MPI_INT, other, 0, MPI_SUM, window);
  COUNTED(0, 8, MPI_Get_accumulate, NULL, 0, MPI_DATATYPE_NULL, in + 8, 2, MPI_INT, other, 8, 2,
          MPI_INT, MPI_NO_OP, window);
  COUNTED(0, 16, MPI_Rget, in + 16, 4, MPI_INT, other, 24, 4, MPI_INT, window, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Win_unlock(other, window);
  MPI_Win_free(&window);
}

static void file_access(void) {
  MPI_File file;
  MPI_Request request;
  const MPI_Offset mine = 100L * rank;
  COUNTED(0, 0, MPI_File_open, MPI_COMM_WORLD, "data", MPI_MODE_CREATE | MPI_MODE_RDWR,
          MPI_INFO_NULL, &file);
  COUNTED(40, 0, MPI_File_write_at_all, file, mine, out, 10, MPI_INT, MPI_STATUS_IGNORE);
  COUNTED(20, 0, MPI_File_iwrite_at, file, mine + 40, out, 5, MPI_INT, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  COUNTED(40, 0, MPI_File_write_at_all_begin, file, mine + 60, out, 10, MPI_INT);
  COUNTED(0, 0, MPI_File_write_at_all_end, file, out, MPI_STATUS_IGNORE);
  MPI_File_sync(file);
  COUNTED(0, 0, MPI_Barrier, MPI_COMM_WORLD);
  COUNTED(0, 12, MPI_File_read, file, in, 3, MPI_INT, MPI_STATUS_IGNORE);
  COUNTED(0, 16, MPI_File_read_at, file, 184, in, 64, MPI_INT, MPI_STATUS_IGNORE);
  COUNTED(0, 0, MPI_File_close, &file);
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  find_place();
  // MPI-IO makes these calls too, but they are not the program's.
  expect_calls("MPI_Comm_rank", 1, 0, 0);
  expect_calls("MPI_Allreduce", 0, 0, 0);
  expect_calls("MPI_Op_free", 0, 0, 0);
  one_sided();
  file_access();
  return finish();
}
