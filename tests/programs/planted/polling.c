// The mailbox is checked far more often than mail could come.
#include <mpi.h>

#include "planted.h"

enum { kMailboxes = 256 };
static MPI_Request mailboxes[kMailboxes];

static OWN_FRAME void check_mail(int times) {
  int which, has_mail;
  for (int i = 0; i < times; ++i)
    MPI_Testany(kMailboxes, mailboxes, &which, &has_mail, MPI_STATUS_IGNORE);
}

int main(int argc, char** argv) {
  const int rank = start_mpi(&argc, &argv);
  const bool fixed = is_asked(argc, argv, "fixed");
  static int mail[kMailboxes];
  for (int i = 0; i < kMailboxes; ++i)
    MPI_Irecv(&mail[i], 1, MPI_INT, 1 - rank, i, MPI_COMM_WORLD, &mailboxes[i]);
  for (int step = 0; step < kSteps; ++step) {
    flux(24.7);
    check_mail(fixed ? 1 : 10000);
  }
  agree(MPI_COMM_WORLD);
  for (int i = 0; i < kMailboxes; ++i) MPI_Send(&rank, 1, MPI_INT, 1 - rank, i, MPI_COMM_WORLD);
  for (int i = 0; i < kMailboxes; ++i) MPI_Wait(&mailboxes[i], MPI_STATUS_IGNORE);
  return MPI_Finalize();
}
