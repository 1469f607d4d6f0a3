#include "mpit_plugin/calls/handlers.h"
#include "mpit_plugin/events.h"

// A read may end early, so the bytes come from the status.
namespace waitscope::mpi {
namespace {

// A file has at most one split collective in progress.
constinit HandleTable<MPI_File, Request> split_accesses;

}  // namespace

Word access_file(Call& call, Operation::Kind direction, Word& status) {
  if (!call.begin()) return call.pass();
  MPI_Status stand_in{};
  const MPI_Status* filled = ensure_status(status, &stand_in);
  if (call.measure()) file_accessed(call, call.node, direction, *filled);
  return call.finish();
}

Word post_file_access(Call& call, Operation::Kind direction, const MPI_Request* request) {
  if (!call.begin()) return call.pass();
  if (call.measure()) request_made(call, *request, {.kind = direction});
  return call.finish();
}

Word begin_split_access(Call& call, MPI_File file) {
  if (!call.begin()) return call.pass();
  if (Request* access = call.measure() ? split_accesses.find_or_add(file) : nullptr) {
    activate(call, *access);
  }
  return call.finish();
}

Word end_split_access(Call& call, MPI_File file, Operation::Kind direction, Word& status) {
  if (!call.begin()) return call.pass();
  MPI_Status stand_in{};
  const MPI_Status* filled = ensure_status(status, &stand_in);
  if (const Request* access = call.measure() ? split_accesses.find(file) : nullptr) {
    file_accessed(call, posting_node(call, access->operation), direction, *filled);
  }
  return call.finish();
}

}  // namespace waitscope::mpi
