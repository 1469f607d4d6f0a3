#include "mpit_plugin/calls/handlers.h"
#include "mpit_plugin/datatypes.h"
#include "mpit_plugin/events.h"

// A send is counted after MPI has taken it, while the message is already on its way.
namespace waitscope::mpi {
namespace {

[[gnu::always_inline]] inline Operation send_operation(MPI_Comm comm, int to, int tag,
                                                       MPI_Count count, MPI_Datatype type) {
  if (to == MPI_PROC_NULL) return {};
  return {.kind = Operation::kSend,
          .envelope = envelope(&accepted(find_communicator(comm), comm), to, tag),
          .volume = {.sent = bytes_of(count, type)}};
}

// For a type that another thread may free while the call blocks. 0 if it is to be asked afterwards.
[[gnu::always_inline]] inline std::uint64_t size_beforehand(MPI_Datatype type) {
  const auto* size = threads_may_overlap.get() ? datatype_sizes.find(type) : nullptr;
  return size == nullptr ? 0 : size->get();
}

[[gnu::always_inline]] inline void count_blocking_send(Call& call, const Envelope& to,
                                                       MPI_Count count, MPI_Datatype type,
                                                       std::uint64_t size) {
  if (to.rank == MPI_PROC_NULL) return;
  const std::uint64_t bytes = size != 0 ? count * size : bytes_of(count, type);
  send_posted(call, to, bytes);
  send_completed(to, bytes);
  if (record::is_tracing) [[unlikely]] {
    tracing::send(call, to, bytes);
  }
}

void explain_empty_status() {
  static constinit Relaxed<bool> is_explained;
  if (is_explained.get()) return;
  is_explained.set(true);
  runtime::notice("mpi-isendrecv",
                  "MPICH does not tell how much MPI_Isendrecv received, so the size of its buffer "
                  "is shown. The message matrix is exact.");
}

}  // namespace

Word send(Call& call, MPI_Comm comm, int to, int tag, MPI_Count count, MPI_Datatype type) {
  if (!call.begin()) return call.pass();
  Communicator* found = find_communicator(comm);
  call.await(Awaiting::kSend).send = envelope(found, to, tag);
  const std::uint64_t size = size_beforehand(type);
  if (call.measure()) {
    count_blocking_send(call, envelope(&accepted(found, comm), to, tag), count, type, size);
  }
  return call.finish_waiting();
}

Word post_send(Call& call, MPI_Comm comm, int to, int tag, MPI_Count count, MPI_Datatype type,
               const MPI_Request* request) {
  if (!call.begin()) return call.pass();
  if (!call.measure()) return call.result;
  const Operation operation = send_operation(comm, to, tag, count, type);
  if (to != MPI_PROC_NULL) send_posted(call, operation.envelope, operation.volume.sent);
  request_made(call, *request, operation);
  return call.finish();
}

Word prepare_send(Call& call, MPI_Comm comm, int to, int tag, MPI_Count count, MPI_Datatype type,
                  const MPI_Request* request, bool is_partitioned) {
  if (!call.begin()) return call.pass();
  if (!call.measure()) return call.result;
  Operation operation = send_operation(comm, to, tag, count, type);
  operation.is_persistent = true;
  operation.is_partitioned = is_partitioned;
  request_made(call, *request, operation);
  return call.result;
}

Word exchange(Call& call, MPI_Comm comm, const Exchange& both, Word& status) {
  if (!call.begin()) return call.pass();
  MPI_Status stand_in;
  const MPI_Status* filled = ensure_status(status, &stand_in);
  Communicator* found = find_communicator(comm);
  Awaiting& awaiting = call.await(Awaiting::kSend | Awaiting::kReceive);
  awaiting.send = envelope(found, both.to, both.tag);
  awaiting.receive = envelope(found, both.from, both.from_tag);
  const std::uint64_t size = size_beforehand(both.type);
  if (!call.measure_receive()) return call.finish_waiting();
  Communicator* communicator = &accepted(found, comm);
  count_blocking_send(call, envelope(communicator, both.to, both.tag), both.count, both.type, size);
  if (both.from != MPI_PROC_NULL) {
    message_received(call, envelope(communicator, both.from, both.from_tag), *filled);
  }
  return call.finish_waiting();
}

Word post_exchange(Call& call, MPI_Comm comm, const Exchange& both, MPI_Count room,
                   MPI_Datatype room_type, const MPI_Request* request) {
  if (!call.begin()) return call.pass();
  if (!call.measure()) return call.result;
  Operation operation = send_operation(comm, both.to, both.tag, both.count, both.type);
  if (both.to != MPI_PROC_NULL) send_posted(call, operation.envelope, operation.volume.sent);
  if (both.from != MPI_PROC_NULL) {
    if (record::is_tracing && both.to != MPI_PROC_NULL) {
      tracing::finished_send(call, operation.envelope, operation.volume.sent);
    }
    Communicator& communicator = accepted(find_communicator(comm), comm);
    const bool has_status = kIsOpenMpi || both.to == MPI_PROC_NULL;
    if (!has_status) explain_empty_status();
    operation = {.kind = has_status ? Operation::kReceive : Operation::kSizedReceive,
                 .envelope = envelope(&communicator, both.from, both.from_tag),
                 .volume = {.received = bytes_of(room, room_type)}};
  }
  request_made(call, *request, operation);
  return call.finish();
}

}  // namespace waitscope::mpi
