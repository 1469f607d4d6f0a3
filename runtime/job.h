#pragma once

#include <cstdint>

#include "aggregator/merge/transport.h"

// The ends of an MPI run, for the MPI layer to call. A run without MPI ends by itself, at exit.
namespace waitscope::runtime {

// At the end of MPI_Init; the time account begins here. With a transport, which must live until
// end_job, this is collective. Without one the ranks never talk, and `report` merges them later.
void begin_job(std::uint32_t rank, std::uint32_t size, merge::Transport* transport) noexcept;

// On reaching MPI_Finalize, while MPI still works: ends the account, merges, and writes the
// profile. Collective if there is a transport.
void end_job() noexcept;

// After MPI has shut down: rank 0 writes the reports and prints the summary.
void report_job() noexcept;

// Before MPI_Abort: saves what this rank has.
void save_before_abort() noexcept;

}  // namespace waitscope::runtime
