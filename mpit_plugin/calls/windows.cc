#include "mpit_plugin/calls/handlers.h"
#include "mpit_plugin/datatypes.h"
#include "mpit_plugin/events.h"

namespace waitscope::mpi {
namespace {

struct Window {
  Id id = 0;
  const Group* members = &kUnknownGroup;
  std::uint64_t fences = 0;
};

constinit HandleTable<MPI_Win, Window> windows;

}  // namespace

Word access_window(Call& call, int target, Amount out, Amount in, const MPI_Request* request) {
  if (!call.begin()) return call.pass();
  if (!call.measure()) return call.result;
  if (target != MPI_PROC_NULL) {
    data_moved(call.node, {bytes_of(out.count, out.type), bytes_of(in.count, in.type)});
  }
  if (request != nullptr) request_made(call, *request, {});
  return call.finish();
}

Word create_window(Call& call, MPI_Comm comm, const MPI_Win* window) {
  if (!call.begin()) return call.pass();
  const Communicator* communicator = measure_collective(call, comm);
  if (Window* record = communicator == nullptr ? nullptr : windows.find_or_add(*window)) {
    *record = {combine(~communicator->id, communicator->sequence.get()), communicator->peers};
  }
  return call.finish();
}

Word fence(Call& call, MPI_Win window) {
  if (!call.begin()) return call.pass();
  Window* record = windows.find(window);
  if (!call.measure() || record == nullptr) return call.finish_waiting();
  record::waits::collective_ended(*call.thread, call.visit, record->id, ++record->fences,
                                  record->members->size);
  return call.finish();
}

Word synchronise_with(Call& call, int target, MPI_Win window) {
  if (!call.begin()) return call.pass();
  const Window* record = windows.find(window);
  if (call.measure() && record != nullptr && target != MPI_PROC_NULL) {
    record::waits::message_completed(record->members->world_rank(target), 0, false);
  }
  return call.finish_waiting();
}

}  // namespace waitscope::mpi
