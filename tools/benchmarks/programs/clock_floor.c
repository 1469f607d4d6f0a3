// The least that a tool which times events can cost: it reads the cycle counter at each edge.
#include <mpi.h>
#include <omp-tools.h>

#include "cycle_counter.h"

static _Thread_local volatile unsigned long long latest;

static void edge(void) { latest = read_cycle_counter(); }

#define TIMED(name, parameters, arguments)    \
  int MPI_##name parameters {                 \
    edge();                                   \
    const int result = PMPI_##name arguments; \
    edge();                                   \
    return result;                            \
  }

TIMED(Iprobe, (int source, int tag, MPI_Comm comm, int* flag, MPI_Status* status),
      (source, tag, comm, flag, status))
TIMED(Allreduce,
      (const void* in, void* out, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm),
      (in, out, count, type, op, comm))
TIMED(Send, (const void* in, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm),
      (in, count, type, to, tag, comm))
TIMED(Recv,
      (void* out, int count, MPI_Datatype type, int from, int tag, MPI_Comm comm,
       MPI_Status* status),
      (out, count, type, from, tag, comm, status))
TIMED(Isend,
      (const void* in, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm,
       MPI_Request* request),
      (in, count, type, to, tag, comm, request))
TIMED(Irecv,
      (void* out, int count, MPI_Datatype type, int from, int tag, MPI_Comm comm,
       MPI_Request* request),
      (out, count, type, from, tag, comm, request))
TIMED(Waitall, (int count, MPI_Request requests[], MPI_Status statuses[]),
      (count, requests, statuses))

static int initialize(ompt_function_lookup_t lookup, int device, ompt_data_t* data) {
  (void)device, (void)data;
  const ompt_callbacks_t events[] = {ompt_callback_parallel_begin,   ompt_callback_parallel_end,
                                     ompt_callback_implicit_task,    ompt_callback_work,
                                     ompt_callback_sync_region_wait, ompt_callback_task_schedule,
                                     ompt_callback_mutex_acquire,    ompt_callback_mutex_released};
  const ompt_set_callback_t subscribe = (ompt_set_callback_t)lookup("ompt_set_callback");
  for (size_t i = 0; i < sizeof events / sizeof *events; ++i) subscribe(events[i], edge);
  return 1;
}

static void finalize(ompt_data_t* data) { (void)data; }

ompt_start_tool_result_t* ompt_start_tool(unsigned version, const char* runtime) {
  (void)version, (void)runtime;
  static ompt_start_tool_result_t tool = {initialize, finalize, {0}};
  return &tool;
}
