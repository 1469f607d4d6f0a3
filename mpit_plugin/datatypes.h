#pragma once

#include "mpit_plugin/handle_table.h"

namespace waitscope::mpi {

// 0 until a size is first needed, and again once the handle may mean another type.
inline constinit HandleTable<MPI_Datatype, Relaxed<std::uint64_t>> datatype_sizes;

std::uint64_t learn_size(MPI_Datatype type);

// Only after MPI has accepted the type: asking about a bad one would end the program.
[[gnu::always_inline]] inline std::uint64_t bytes_of(MPI_Count count, MPI_Datatype type) {
  if (count <= 0) return 0;
  const auto* size = datatype_sizes.find(type);
  return count * (size != nullptr && size->get() != 0 ? size->get() : learn_size(type));
}

}  // namespace waitscope::mpi
