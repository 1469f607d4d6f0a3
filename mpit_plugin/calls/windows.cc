#include "mpit_plugin/calls/handlers.h"
#include "mpit_plugin/datatypes.h"
#include "mpit_plugin/events.h"

namespace waitscope::mpi {
namespace {

struct Window {
  Id id = 0;
  const Group* members = &kUnknownGroup;
  Id communicator = 0;
  std::uint64_t fences = 0;
};

constinit HandleTable<MPI_Win, Window> windows;

void trace(Call& call, const Window* window, WindowEvent::Kind kind, int target,
           Volume volume = {}) {
  if (!record::is_tracing || window == nullptr) return;
  tracing::window_event(
      call, *window->members, window->communicator,
      {window->id, kind, static_cast<std::uint32_t>(target), volume.sent, volume.received});
}

}  // namespace

Word access_window(Call& call, WindowEvent::Kind kind, MPI_Win window, int target, Amount out,
                   Amount in, const MPI_Request* request) {
  if (!call.begin()) return call.pass();
  if (!call.measure()) return call.result;
  if (target != MPI_PROC_NULL) {
    const Volume volume{bytes_of(out.count, out.type), bytes_of(in.count, in.type)};
    data_moved(call.node, volume);
    if (record::is_tracing) trace(call, windows.find(window), kind, target, volume);
  }
  if (request != nullptr) request_made(call, *request, {});
  return call.finish();
}

Word create_window(Call& call, MPI_Comm comm, const MPI_Win* window) {
  if (!call.begin()) return call.pass();
  const Communicator* communicator = measure_collective(call, comm);
  if (Window* record = communicator == nullptr ? nullptr : windows.find_or_add(*window)) {
    *record = {combine(~communicator->id, communicator->sequence.get()), communicator->peers,
               communicator->id};
    trace(call, record, WindowEvent::kCreate, 0);
  }
  return call.finish();
}

Word free_window(Call& call, const MPI_Win* window) {
  if (!call.begin()) return call.pass();
  const Window* record = window == nullptr ? nullptr : windows.find(*window);
  // Its handle may be another thread's before the call returns.
  const Window freed = record == nullptr ? Window{} : *record;
  if (call.measure()) trace(call, &freed, WindowEvent::kFree, 0);
  return call.finish_waiting();
}

Word fence(Call& call, MPI_Win window) {
  if (!call.begin()) return call.pass();
  Window* record = windows.find(window);
  if (!call.measure() || record == nullptr) return call.finish_waiting();
  record::waits::collective_ended(*call.thread, call.visit, record->id, ++record->fences,
                                  record->members->size);
  trace(call, record, WindowEvent::kFence, 0, {.sent = record->fences});
  return call.finish();
}

Word synchronise_with(Call& call, WindowEvent::Kind kind, int target, MPI_Win window) {
  if (!call.begin()) return call.pass();
  const Window* record = windows.find(window);
  if (call.measure() && record != nullptr && target != MPI_PROC_NULL) {
    record::waits::message_completed(record->members->world_rank(target), 0, false);
    trace(call, record, kind, target);
  }
  return call.finish_waiting();
}

Word synchronise_with_all(Call& call, WindowEvent::Kind kind, MPI_Win window) {
  if (!call.begin()) return call.pass();
  if (call.measure()) {
    trace(call, windows.find(window), kind, static_cast<int>(WindowEvent::kAllTargets));
  }
  return call.finish_waiting();
}

}  // namespace waitscope::mpi
