#pragma once

#include <mpi.h>

#include "aggregator/record/thread.h"

// Where the MPI layer lets MPI_T's variables be read. Nothing here throws.
namespace waitscope::mpi_t {

// Around the first MPI_Init or MPI_Session_init, and ahead of the job's end.
void before_init() noexcept;
void after_init(bool has_world) noexcept;
void before_finalize() noexcept;

// Open MPI keeps its queues by communicator. The second comes before the communicator is freed.
void communicator_begins(MPI_Comm communicator) noexcept;
void communicator_ends(MPI_Comm communicator) noexcept;

inline constexpr Ticks kNever = ~Ticks{0};
inline constinit Relaxed<Ticks> next_reading{kNever};

void read_after(const record::Visit& call) noexcept;

// After a call that may have made progress. Readings are rationed by time, so that most calls cost
// one comparison.
[[gnu::always_inline]] inline void after_call(const record::Visit& call) noexcept {
  if (call.end >= next_reading.get()) [[unlikely]] {
    read_after(call);
  }
}

}  // namespace waitscope::mpi_t
