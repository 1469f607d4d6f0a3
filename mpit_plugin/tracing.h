#pragma once

#include "mpit_plugin/call.h"

// Notes for the trace. Call them only if record::is_tracing, once the call has ended.
namespace waitscope::mpi::tracing {

void send(Call& call, const Envelope& to, std::uint64_t bytes);
// A non-blocking one whose end will not be seen.
void finished_send(Call& call, const Envelope& to, std::uint64_t bytes);
void receive(Call& call, const Envelope& from, const MPI_Status& status);
// One that takes a message but gives no status: it was freed, or has failed.
void unseen_receive(Call& call, const Envelope& from);
void collective(Call& call, const Communicator& communicator, Volume volume, int root);

// For an operation that has just become active.
void posting(Call& call, MPI_Request handle, Operation& operation);
void completion(Call& call, const Operation& operation, const MPI_Status& status);

void window_event(Call& call, const Group& members, Id communicator,
                  const record::notes::WindowEvent& event);
void file_access(Call& call, std::uint64_t bytes, bool is_write);

}  // namespace waitscope::mpi::tracing
