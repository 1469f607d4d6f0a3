#include "mpit_plugin/calls/handlers.h"
#include "mpit_plugin/datatypes.h"
#include "mpit_plugin/events.h"
#include "mpit_plugin/world.h"

namespace waitscope::mpi {

Word plain(Call& call) {
  if (!call.begin()) return call.pass();
  call.measure();
  return call.result;
}

double read_clock(Call& call) {
  const auto read = reinterpret_cast<double (*)(Word, Word)>(call.target());
  if (read == nullptr) return 1e-9 * static_cast<double>(clock::monotonic_ns());
  const Word context = call.door == Door::kQmpi ? call.words[-2] : 0;
  if (!call.begin()) return read(context, call.function.next_qmpi_tool);
  const record::ScopedVisit visit(*call.thread, *call.node);
  return read(context, call.function.next_qmpi_tool);
}

Word poll(Call& call, const int* found) {
  if (!call.begin()) return call.pass();
  return call.measure() && *found == 0 ? call.finish_empty_poll() : call.finish_waiting();
}

Word synchronise(Call& call) {
  if (!call.begin()) return call.pass();
  call.measure();
  return call.finish_waiting();
}

Word post_other(Call& call, const MPI_Request* request) {
  if (!call.begin()) return call.pass();
  if (call.measure()) request_made(call, *request, {});
  return call.finish();
}

// Also where the call is not recorded, as when MPI-IO or a callback makes it.
Word forget_datatype(Call& call, const MPI_Datatype* type) {
  if (type == nullptr || !world_is_running()) return plain(call);
  if (auto* size = datatype_sizes.find(*type)) size->set(0);
  plain(call);
  // Another thread may free a committed type while a send blocks, and then it is too late to ask.
  if (call.error() == MPI_SUCCESS && threads_may_overlap.get()) learn_size(*type);
  return call.result;
}

}  // namespace waitscope::mpi
