#include "mpit_plugin/calls/handlers.h"
#include "mpit_plugin/datatypes.h"
#include "mpit_plugin/events.h"

namespace waitscope::mpi {
namespace {

// Null if the call failed. The count rises first, so that a snapshot of a hung job shows it.
[[gnu::always_inline]] inline Communicator* measure_in_sequence(Call& call, MPI_Comm comm) {
  Communicator* found = find_communicator(comm);
  if (found != nullptr) found->sequence.add(1);
  call.await(Awaiting::kCollective).collective = found;
  if (!call.measure()) {
    // MPI refuses bad arguments before it talks to anyone, perhaps on this rank alone.
    if (found != nullptr) found->sequence.add(-1);
    return nullptr;
  }
  if (found != nullptr) return found;
  Communicator& added = accepted(nullptr, comm);
  added.sequence.add(1);
  return &added;
}

[[gnu::always_inline]] inline Word finish_collective(Call& call, const Communicator& communicator,
                                                     Volume volume, int root) {
  collective_posted(call, communicator, volume);
  note_arrival(call, communicator, volume, root);
  return call.finish();
}

Word post(Call& call, Communicator& communicator, Form form, Volume volume, int root = 0) {
  if (!form.is_persistent) collective_posted(call, communicator, volume);
  request_made(call, *form.request,
               {.kind = Operation::kCollective,
                .is_persistent = form.is_persistent,
                .collective = call.function.collective,
                .envelope = envelope(&communicator, MPI_ANY_SOURCE, root),
                .volume = volume,
                .sequence = communicator.sequence.get()});
  return call.finish();
}

}  // namespace

Word allreduce(Call& call, MPI_Comm comm, MPI_Count count, MPI_Datatype type) {
  if (!call.begin()) return call.pass();
  const Communicator* communicator = measure_in_sequence(call, comm);
  if (communicator == nullptr) return call.result;
  const std::uint64_t bytes = bytes_of(count, type);
  return finish_collective(call, *communicator, {bytes, bytes}, 0);
}

Word collective(Call& call, MPI_Comm comm, Form form, VolumeRule* rule, const Buffers& buffers) {
  if (!call.begin()) return call.pass();
  Communicator* communicator = measure_in_sequence(call, comm);
  if (communicator == nullptr) return call.result;
  const Volume volume = rule(*communicator, buffers);
  if (form.request != nullptr) return post(call, *communicator, form, volume, buffers.root);
  return finish_collective(call, *communicator, volume, buffers.root);
}

// It waits for its neighbours only, so it is judged as messages are.
Word neighbour_collective(Call& call, MPI_Comm comm, Form form, VolumeRule* rule,
                          const Buffers& buffers) {
  if (!call.begin()) return call.pass();
  Communicator* communicator = measure_in_sequence(call, comm);
  if (communicator == nullptr) return call.result;
  const Volume volume = rule(*communicator, buffers);
  if (form.request != nullptr) return post(call, *communicator, form, volume);
  collective_posted(call, *communicator, volume);
  record::waits::message_completed(record::waits::kNoPeer, volume.sent + volume.received, true);
  return call.finish_waiting();
}

Communicator* measure_collective(Call& call, MPI_Comm comm) {
  Communicator* communicator = measure_in_sequence(call, comm);
  if (communicator != nullptr) note_arrival(call, *communicator);
  return communicator;
}

Word post_duplicate(Call& call, MPI_Comm parent, const MPI_Comm* made, const MPI_Request* request) {
  if (!call.begin()) return call.pass();
  Communicator* communicator = measure_in_sequence(call, parent);
  if (communicator == nullptr) return call.result;
  add_duplicate(*made, *communicator, call.function.region.name);
  return post(call, *communicator, {request}, {});
}

// It has its place among the collectives, but its time is I/O and never waiting.
Word open_shared_file(Call& call, MPI_Comm comm) {
  if (!call.begin()) return call.pass();
  measure_in_sequence(call, comm);
  return call.finish();
}

}  // namespace waitscope::mpi
