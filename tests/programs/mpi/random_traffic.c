// Valid traffic drawn from a seed. All ranks draw the same plan, and each plays its own part.
#include "mpi/expected.h"

enum { kRounds = 40, kMostMessages = 12, kRoom = 2048, kCommunicators = 4, kMostRanks = 64 };

static unsigned long state;
static int draw(int choices) {
  state = state * 6364136223846793005UL + 1442695040888963407UL;
  return (int)((state >> 33) % choices);
}

static MPI_Comm comms[kCommunicators];
static int rank_in[kCommunicators][kMostRanks];  // By world rank.
static char out[kRoom];
static char in[kMostMessages][2 * kRoom];
static MPI_Request requests[2 * kMostMessages];
static MPI_Request persistent[2 * kMostMessages];
static int request_count;
static int persistent_count;

static void shuffle_communicator(int which) {
  int* order = rank_in[which];
  for (int i = 0; i < size; ++i) {
    const int other = draw(i + 1);
    order[i] = order[other];
    order[other] = i;
  }
  MPI_Comm_split(MPI_COMM_WORLD, 0, order[rank], &comms[which]);
}

static void start(MPI_Request* request, int sent, int received) {
  COUNTED(sent, received, MPI_Start, request);
  persistent[persistent_count++] = *request;
}

static void post_message(int tag) {
  const int from = draw(size), to = draw(size), which = draw(kCommunicators);
  const int width = 1 + draw(16), count = draw(4) == 0 ? 0 : draw(kRoom / 16);
  const int send_way = draw(3), receive_way = draw(2), is_wild = draw(2);
  const int bytes = width * count;
  const MPI_Comm comm = comms[which];
  MPI_Datatype type;
  MPI_Type_contiguous(width, MPI_BYTE, &type);
  MPI_Type_commit(&type);
  if (rank == to) {
    const int source = is_wild ? MPI_ANY_SOURCE : rank_in[which][from];
    MPI_Request* request = &requests[request_count++];
    if (receive_way == 0) {
      COUNTED(0, bytes, MPI_Irecv, in[tag], count + 3, type, source, tag, comm, request);
    } else {
      MPI_Recv_init(in[tag], count + 3, type, source, tag, comm, request);
      start(request, 0, bytes);
    }
  }
  if (rank == from) {
    const int target = rank_in[which][to];
    MPI_Request* request = &requests[request_count++];
    expect_messages(to, 1, bytes);
    if (send_way == 0) COUNTED(bytes, 0, MPI_Isend, out, count, type, target, tag, comm, request);
    if (send_way == 1) COUNTED(bytes, 0, MPI_Issend, out, count, type, target, tag, comm, request);
    if (send_way == 2) {
      MPI_Send_init(out, count, type, target, tag, comm, request);
      start(request, bytes, 0);
    }
  }
  MPI_Type_free(&type);
}

// One step of one way to complete the requests. Says whether all are complete.
static int complete_by(int way, MPI_Status* statuses) {
  int indices[2 * kMostMessages];
  int flag = 1;
  int done = MPI_UNDEFINED;
  const int n = request_count;
  MPI_Status* status = statuses == MPI_STATUSES_IGNORE ? MPI_STATUS_IGNORE : statuses;
  if (way == 0) COUNTED(0, 0, MPI_Waitall, n, requests, statuses);
  if (way == 1) COUNTED(0, 0, MPI_Testall, n, requests, &flag, statuses);
  if (way == 2) COUNTED(0, 0, MPI_Waitany, n, requests, &done, status);
  if (way == 3) COUNTED(0, 0, MPI_Testany, n, requests, &done, &flag, status);
  if (way == 4) COUNTED(0, 0, MPI_Waitsome, n, requests, &done, indices, statuses);
  if (way == 5) COUNTED(0, 0, MPI_Testsome, n, requests, &done, indices, statuses);
  for (int i = 0; way == 6 && i < n; ++i) COUNTED(0, 0, MPI_Wait, &requests[i], status);
  for (int i = 0; way == 7 && i < n && flag; ++i) {
    COUNTED(0, 0, MPI_Test, &requests[i], &flag, status);
  }
  return flag && done == MPI_UNDEFINED;
}

int main(int argc, char** argv) {
  state = strtoul(argv[1], NULL, 10);
  int level;
  MPI_Init_thread(&argc, &argv, state % 2 ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE, &level);
  find_place();
  for (int which = 0; which < kCommunicators; ++which) shuffle_communicator(which);
  for (int round = 0; round < kRounds; ++round) {
    request_count = persistent_count = 0;
    for (int tag = draw(kMostMessages); tag >= 0; --tag) post_message(tag);
    MPI_Status statuses[2 * kMostMessages];
    const int way = (draw(8) + rank) % 8, ignores = draw(2);
    while (!complete_by(way, ignores ? MPI_STATUSES_IGNORE : statuses)) continue;
    for (int i = 0; i < persistent_count; ++i) MPI_Request_free(&persistent[i]);

    const int which = draw(kCommunicators), count = 1 + draw(100);
    COUNTED(count, count, MPI_Allreduce, out, in[0], count, MPI_BYTE, MPI_BOR, comms[which]);
    if (draw(5) != 0) continue;
    MPI_Comm_free(&comms[which]);
    shuffle_communicator(which);
  }
  return finish();
}
