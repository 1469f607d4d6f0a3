#pragma once

#include "aggregator/profile/mpi_rows.h"
#include "mpit_plugin/abi.h"

namespace waitscope::mpi {

// An ordered set of processes. Equal ones are shared, and none is ever freed.
struct Group {
  Id id = 0;
  std::uint32_t size = 0;
  // Most groups are evenly spaced, and so take no memory that grows with the job.
  std::uint32_t first = profile::kOutsideWorld;
  std::uint32_t stride = 0;
  const std::uint32_t* listed = nullptr;

  [[gnu::always_inline]] std::uint32_t world_rank(int rank) const {
    const auto index = static_cast<std::uint32_t>(rank);
    if (index >= size) return profile::kOutsideWorld;
    return listed != nullptr ? listed[index] : first + index * stride;
  }
};

inline constexpr Group kUnknownGroup{};

// Takes over the handle, and keeps it until end_world().
void begin_world(MPI_Group world);
void end_world();

// Frees the handle.
const Group& group_of(MPI_Group handle);

}  // namespace waitscope::mpi
