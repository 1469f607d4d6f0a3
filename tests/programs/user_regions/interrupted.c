// Built with -finstrument-functions. A timer's handler interrupts MPI calls and their recording.
#include <mpi.h>
#include <signal.h>
#include <stddef.h>
#include <sys/time.h>

static volatile int sink;

void everywhere(void) { sink = 1; }
void on_alarm(int number) { everywhere(); }
void add(void* in, void* out, int* count, MPI_Datatype* type) { everywhere(); }

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Op operation;
  MPI_Op_create(add, 1, &operation);
  MPI_Reduce_local(&argc, &(int){0}, 1, MPI_INT, operation);
  everywhere();
  signal(SIGALRM, on_alarm);
  setitimer(ITIMER_REAL, &(struct itimerval){{0, 200}, {0, 200}}, NULL);
  for (int i = 0; i < 1000000; ++i) MPI_Comm_rank(MPI_COMM_WORLD, &argc);
  signal(SIGALRM, SIG_IGN);
  return MPI_Finalize();
}
