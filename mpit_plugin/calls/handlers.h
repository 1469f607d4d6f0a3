#pragma once

#include "mpit_plugin/call.h"
#include "mpit_plugin/calls/volumes.h"

// The bodies that functions.table names. Each calls MPI exactly once and returns its result. A
// Word& is an argument that the body may replace before that.
namespace waitscope::mpi {

// plain.cc
Word plain(Call& call);
double read_clock(Call& call);
Word poll(Call& call, const int* found);
Word synchronise(Call& call);
Word post_other(Call& call, const MPI_Request* request);
Word forget_datatype(Call& call, const MPI_Datatype* type);

// lifecycle.cc
Word initialise(Call& call);
Word finalise(Call& call);
Word open_session(Call& call);
Word close_session(Call& call);
Word ask_phase(Call& call, int* flag);
Word abort_job(Call& call);
Word control_profiling(Call& call, int level);

// sends.cc
Word send(Call& call, MPI_Comm comm, int to, int tag, MPI_Count count, MPI_Datatype type);
Word post_send(Call& call, MPI_Comm comm, int to, int tag, MPI_Count count, MPI_Datatype type,
               const MPI_Request* request);
Word prepare_send(Call& call, MPI_Comm comm, int to, int tag, MPI_Count count, MPI_Datatype type,
                  const MPI_Request* request, bool is_partitioned);

struct Exchange {
  MPI_Count count;
  MPI_Datatype type;
  int to;
  int tag;
  int from;
  int from_tag;
};

Word exchange(Call& call, MPI_Comm comm, const Exchange& both, Word& status);
Word post_exchange(Call& call, MPI_Comm comm, const Exchange& both, MPI_Count room,
                   MPI_Datatype room_type, const MPI_Request* request);

// receives.cc
Word receive(Call& call, MPI_Comm comm, int from, int tag, Word& status);
Word post_receive(Call& call, MPI_Comm comm, int from, int tag, const MPI_Request* request);
Word prepare_receive(Call& call, MPI_Comm comm, int from, int tag, const MPI_Request* request);
Word prepare_partitioned_receive(Call& call, MPI_Comm comm, int from, int tag, MPI_Count count,
                                 MPI_Datatype type, const MPI_Request* request);
Word probe(Call& call, MPI_Comm comm, int from, int tag, const MPI_Message* message, Word& status);
Word poll_for_message(Call& call, MPI_Comm comm, const int* found, const MPI_Message* message);
Word receive_matched(Call& call, const MPI_Message* message, Word& status);
Word post_matched_receive(Call& call, const MPI_Message* message, const MPI_Request* request);

// requests.cc. `flag` is null for a call that waits.
Word start(Call& call, int count, const MPI_Request* handles);
Word complete_one(Call& call, int count, const MPI_Request* handles, const int* index,
                  const int* flag, Word& status);
Word complete_all(Call& call, int count, const MPI_Request* handles, const int* flag,
                  Word& statuses);
Word complete_some(Call& call, int count, const MPI_Request* handles, const int* done,
                   const int* indices, Word& statuses);
Word inspect_request(Call& call, MPI_Request handle, const int* flag, Word& status);
Word cancel(Call& call, const MPI_Request* handle);
Word free_request(Call& call, const MPI_Request* handle);

// collectives.cc
struct Form {
  const MPI_Request* request = nullptr;  // Null for a blocking collective.
  bool is_persistent = false;
};

Word allreduce(Call& call, MPI_Comm comm, MPI_Count count, MPI_Datatype type);
Word collective(Call& call, MPI_Comm comm, Form form, VolumeRule* rule, const Buffers& buffers);
Word neighbour_collective(Call& call, MPI_Comm comm, Form form, VolumeRule* rule,
                          const Buffers& buffers);
Word post_duplicate(Call& call, MPI_Comm parent, const MPI_Comm* made, const MPI_Request* request);
Word open_shared_file(Call& call, MPI_Comm comm);

// For a call that begin() has admitted. Null if it failed.
Communicator* measure_collective(Call& call, MPI_Comm comm);

// communicator_life.cc
// The other side of a port is nearly always another job, which Open MPI alone can tell for sure.
inline constexpr Peers kBehindPort = kIsOpenMpi ? Peers::kAsked : Peers::kOutside;

Word derive_communicator(Call& call, MPI_Comm parent, const MPI_Comm* made);
Word join_communicator(Call& call, Id origin, const MPI_Comm* made, Peers peers = Peers::kAsked);
Word join_group(Call& call, MPI_Comm parent, int tag, const MPI_Comm* made);
Word join_named_group(Call& call, const char* tag, const MPI_Comm* made);
Word find_parent(Call& call, const MPI_Comm* parent);
Word name_communicator(Call& call, MPI_Comm comm, const char* name);
Word free_communicator(Call& call, const MPI_Comm* comm);

// spawn.cc
Word spawn(Call& call, Word& command, Word& arguments, MPI_Info info, int root, MPI_Comm comm,
           const MPI_Comm* made);
Word spawn_multiple(Call& call, int count, Word& commands, Word& arguments, const MPI_Info* infos,
                    int root, MPI_Comm comm, const MPI_Comm* made);

// windows.cc
struct Amount {
  MPI_Count count = 0;
  MPI_Datatype type{};
};

using WindowEvent = record::notes::WindowEvent;

Word access_window(Call& call, WindowEvent::Kind kind, MPI_Win window, int target, Amount out,
                   Amount in, const MPI_Request* request);
Word create_window(Call& call, MPI_Comm comm, const MPI_Win* window);
Word free_window(Call& call, const MPI_Win* window);
Word fence(Call& call, MPI_Win window);
Word synchronise_with(Call& call, WindowEvent::Kind kind, int target, MPI_Win window);
Word synchronise_with_all(Call& call, WindowEvent::Kind kind, MPI_Win window);

// files.cc
inline constexpr Operation::Kind kRead = Operation::kRead;
inline constexpr Operation::Kind kWrite = Operation::kWrite;

Word access_file(Call& call, Operation::Kind direction, Word& status);
Word post_file_access(Call& call, Operation::Kind direction, const MPI_Request* request);
Word begin_split_access(Call& call, MPI_File file);
Word end_split_access(Call& call, MPI_File file, Operation::Kind direction, Word& status);

}  // namespace waitscope::mpi
