// Another tool, which counts MPI_Allreduce through PMPI or, with -DTHROUGH_QMPI, through QMPI.
#include <mpi.h>

#include "truth.h"

static int calls;

__attribute__((destructor)) static void tell(void) {
  if (calls > 0) tell_truth("other_tool", calls);
}

#ifdef THROUGH_QMPI

static int count(QMPI_Context context, int tool, const void* in, void* out, int length,
                 MPI_Datatype type, MPI_Op op, MPI_Comm comm) {
  QMPI_Allreduce_t* next;
  int next_tool;
  QMPI_Get_function(tool, MPI_ALLREDUCE_T, (void (**)(void))&next, &next_tool);
  ++calls;
  return next(context, next_tool, in, out, length, type, op, comm);
}

static void join(int tool) { QMPI_Register_function(tool, MPI_ALLREDUCE_T, (void (*)(void))count); }

__attribute__((constructor)) static void offer(void) { QMPI_Register_tool_name("other", join); }

#else

int MPI_Allreduce(const void* in, void* out, int length, MPI_Datatype type, MPI_Op op,
                  MPI_Comm comm) {
  ++calls;
  return PMPI_Allreduce(in, out, length, type, op, comm);
}

int MPI_Finalize(void) {
  int most;
  PMPI_Allreduce(&calls, &most, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
  return PMPI_Finalize() + (most - calls);
}

#endif
