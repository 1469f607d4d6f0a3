#pragma once

#include <string_view>

#include "aggregator/merge/transport.h"

// In MPI_Finalize, MPICH on UCX before 4.2 flushes its connections, which over TCP takes an answer
// from each peer, and then stops answering. A rank that is still in the tool's last message answers
// early; its peer moves on, and the rank's own flush then waits for ever.
namespace waitscope::mpi {

// From the text of MPI_Get_library_version.
bool can_hang_after_last_message(std::string_view library);

// Collective. If the job may be using TCP, returns only well after every rank has left its last
// message.
void fall_silent(merge::Transport& transport) noexcept;

}  // namespace waitscope::mpi
