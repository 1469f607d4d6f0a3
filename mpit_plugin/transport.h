#pragma once

#include "aggregator/merge/transport.h"
#include "mpit_plugin/abi.h"

namespace waitscope::mpi {

// The merge's messages, on a communicator of the tool's own.
class MpiTransport final : public merge::Transport {
 public:
  MpiTransport(MPI_Comm own, int rank, int size);

  void send(std::uint32_t to, std::string_view bytes) noexcept override;
  std::string receive(std::uint32_t from) noexcept override;
  void close();

 private:
  MPI_Comm own_;
};

}  // namespace waitscope::mpi
