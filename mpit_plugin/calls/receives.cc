#include "mpit_plugin/calls/handlers.h"
#include "mpit_plugin/datatypes.h"
#include "mpit_plugin/events.h"

// MPICH has given 0 as the source of a receive from MPI_PROC_NULL, so the argument decides that.
namespace waitscope::mpi {
namespace {

constinit HandleTable<MPI_Message, Envelope> matched_messages;

[[gnu::always_inline]] inline Operation receive_operation(const Envelope& from) {
  return {.kind = from.rank == MPI_PROC_NULL ? Operation::kOther : Operation::kReceive,
          .envelope = from};
}

[[gnu::always_inline]] inline Envelope accepted_envelope(MPI_Comm comm, int from, int tag) {
  return envelope(&accepted(find_communicator(comm), comm), from, tag);
}

void note_match(MPI_Message message, MPI_Comm comm) {
  if (message == MPI_MESSAGE_NO_PROC || message == MPI_MESSAGE_NULL) return;
  if (Envelope* known = matched_messages.find_or_add(message)) {
    *known = accepted_envelope(comm, MPI_ANY_SOURCE, MPI_ANY_TAG);
  }
}

// Before the call that uses the handle up.
Envelope envelope_of(const MPI_Message* message) {
  const Envelope* known = message == nullptr ? nullptr : matched_messages.find(*message);
  return known == nullptr ? Envelope{} : *known;
}

}  // namespace

Word receive(Call& call, MPI_Comm comm, int from, int tag, Word& status) {
  if (!call.begin()) return call.pass();
  MPI_Status stand_in;
  const MPI_Status* filled = ensure_status(status, &stand_in);
  Communicator* found = find_communicator(comm);
  call.await(Awaiting::kReceive).receive = envelope(found, from, tag);
  if (call.measure_receive() && from != MPI_PROC_NULL) {
    message_received(call, envelope(&accepted(found, comm), from, tag), *filled);
  }
  return call.finish_waiting();
}

Word post_receive(Call& call, MPI_Comm comm, int from, int tag, const MPI_Request* request) {
  if (!call.begin()) return call.pass();
  if (!call.measure()) return call.result;
  request_made(call, *request, receive_operation(accepted_envelope(comm, from, tag)));
  return call.finish();
}

Word prepare_receive(Call& call, MPI_Comm comm, int from, int tag, const MPI_Request* request) {
  if (!call.begin()) return call.pass();
  if (!call.measure()) return call.result;
  Operation operation = receive_operation(accepted_envelope(comm, from, tag));
  operation.is_persistent = true;
  request_made(call, *request, operation);
  return call.result;
}

Word prepare_partitioned_receive(Call& call, MPI_Comm comm, int from, int tag, MPI_Count count,
                                 MPI_Datatype type, const MPI_Request* request) {
  if (!call.begin()) return call.pass();
  if (!call.measure()) return call.result;
  request_made(call, *request,
               {.kind = from == MPI_PROC_NULL ? Operation::kOther : Operation::kSizedReceive,
                .is_persistent = true,
                .is_partitioned = true,
                .envelope = accepted_envelope(comm, from, tag),
                .volume = {.received = bytes_of(count, type)}});
  return call.result;
}

Word probe(Call& call, MPI_Comm comm, int from, int tag, const MPI_Message* message, Word& status) {
  if (!call.begin()) return call.pass();
  MPI_Status stand_in;
  const MPI_Status* filled = ensure_status(status, &stand_in);
  call.await(Awaiting::kReceive).receive = envelope(find_communicator(comm), from, tag);
  if (call.measure() && from != MPI_PROC_NULL) {
    if (message != nullptr) note_match(*message, comm);
    // With no node nothing is counted: the message only tells whom the probe waited for.
    receive_completed(call, nullptr, accepted_envelope(comm, from, tag), filled->MPI_SOURCE, 0);
  }
  return call.finish_waiting();
}

Word poll_for_message(Call& call, MPI_Comm comm, const int* found, const MPI_Message* message) {
  if (!call.begin()) return call.pass();
  if (!call.measure()) return call.result;
  if (*found == 0) return call.finish_empty_poll();
  note_match(*message, comm);
  return call.finish_waiting();
}

Word receive_matched(Call& call, const MPI_Message* message, Word& status) {
  if (!call.begin()) return call.pass();
  MPI_Status stand_in;
  const MPI_Status* filled = ensure_status(status, &stand_in);
  const Envelope from = envelope_of(message);
  if (call.measure_receive() && from.rank != MPI_PROC_NULL) {
    message_received(call, from, *filled);
  }
  return call.finish_waiting();
}

Word post_matched_receive(Call& call, const MPI_Message* message, const MPI_Request* request) {
  if (!call.begin()) return call.pass();
  const Envelope from = envelope_of(message);
  if (call.measure()) request_made(call, *request, receive_operation(from));
  return call.finish();
}

}  // namespace waitscope::mpi
