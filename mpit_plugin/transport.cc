#include "mpit_plugin/transport.h"

#include <sched.h>

#include <climits>

#include "mpit_plugin/library.h"
#include "support/contain.h"

namespace waitscope::mpi {
namespace {

// MPI's own waits spin, which starves the ranks that we wait for where they share our cores.
template <typename Poll>
bool yield_until(Poll poll) {
  for (int is_done = 0; poll(&is_done) == MPI_SUCCESS; sched_yield()) {
    if (is_done != 0) return true;
  }
  return false;
}

}  // namespace

MpiTransport::MpiTransport(MPI_Comm own, int rank, int size) : Transport(rank, size), own_(own) {
  PMPI(Comm_set_errhandler)(own, MPI_ERRORS_RETURN);
}

void MpiTransport::send(std::uint32_t to, std::string_view bytes) noexcept {
  const int length = bytes.size() > INT_MAX ? 0 : static_cast<int>(bytes.size());
  MPI_Request request;
  if (PMPI(Issend)(bytes.data(), length, MPI_BYTE, to, 0, own_, &request) == MPI_SUCCESS) {
    yield_until([&](int* is_done) { return PMPI(Test)(&request, is_done, MPI_STATUS_IGNORE); });
  }
}

std::string MpiTransport::receive(std::uint32_t from) noexcept {
  MPI_Status status;
  if (!yield_until([&](int* found) { return PMPI(Iprobe)(from, 0, own_, found, &status); })) {
    return {};
  }
  // Without room the message is still taken, cut to nothing, so that its sender goes on.
  std::string bytes;
  contain("receiving", [&] { bytes.resize(bytes_in(status)); });
  // Blocking, since MPICH raises a request's error on MPI_COMM_WORLD, where it is fatal.
  const int error = PMPI(Recv)(bytes.data(), bytes.size(), MPI_BYTE, from, 0, own_, &status);
  if (error != MPI_SUCCESS) bytes.clear();
  return bytes;
}

void MpiTransport::close() { PMPI(Comm_free)(&own_); }

}  // namespace waitscope::mpi
