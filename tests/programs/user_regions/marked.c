// Marks regions well or badly, as its arguments say, around known MPI and OpenMP work.
#include <mpi.h>
#include <omp.h>
#include <string.h>
#include <waitscope.h>

#include "truth.h"

static void nested(void) {
  char name[32];
  waitscope_begin("outer");
  for (int i = 0; i < 6; ++i) {
    snprintf(name, sizeof name, "phase number %d", i % 2);
    waitscope_begin(name);
    tell_truth(i % 2 == 0 ? "even" : "odd", compute_for(i % 2 == 0 ? 0.01 : 0.03));
    waitscope_end(name);
  }
#pragma omp parallel
  {
    waitscope_begin("team");
    waitscope_end("team");
  }
  waitscope_end("outer");
}

static void overlapping(void) {
  waitscope_begin("first");
  waitscope_begin("second");
  const double both = compute_for(0.02);
  waitscope_end("first");
  tell_truth("second", both + compute_for(0.04));
  waitscope_end("second");
  tell_truth("first", both);
}

static void unbalanced(void) {
  waitscope_end("never begun");
  waitscope_begin("ended inside");
#pragma omp parallel
  {
    waitscope_begin("left open");
    waitscope_end("ended inside");
#pragma omp barrier
  }
  for (int i = 0; i < 40000; ++i) waitscope_begin("left open");
}

static void in_pause(void) {
  waitscope_begin("in pause");
  compute_for(0.03);
  MPI_Bcast(NULL, 0, MPI_INT, 0, MPI_COMM_WORLD);
  waitscope_end("in pause");
}

static __attribute__((noinline)) void unseen(void) {
  in_pause();
  __asm__ volatile("");
}

// Each interface undoes another's pause.
static void pauses(void) {
  waitscope_begin("around pauses");
  waitscope_pause();
  unseen();
  MPI_Pcontrol(1);
  MPI_Pcontrol(0);
  unseen();
  omp_control_tool(omp_control_tool_start, 0, NULL);
  omp_control_tool(omp_control_tool_pause, 0, NULL);
  unseen();
  waitscope_resume();
  tell_truth("measured", compute_for(0.03));
  waitscope_end("around pauses");
}

int main(int count, char** arguments) {
  MPI_Init(&count, &arguments);
  waitscope_resume();
  if (strcmp(arguments[1], "nested") == 0) nested();
  if (strcmp(arguments[1], "overlapping") == 0) overlapping();
  if (strcmp(arguments[1], "unbalanced") == 0) unbalanced();
  if (strcmp(arguments[1], "pauses") == 0) pauses();
  for (int i = 0; i < 5; ++i) {
    MPI_Barrier(MPI_COMM_WORLD);
#pragma omp parallel
    __asm__ volatile("");
  }
  MPI_Finalize();
}
