#include "mpit_plugin/datatypes.h"

#include "mpit_plugin/library.h"

namespace waitscope::mpi {

std::uint64_t learn_size(MPI_Datatype type) {
  MPI_Count size = 0;
  if (type == MPI_DATATYPE_NULL || PMPI(Type_size_x)(type, &size) != MPI_SUCCESS || size < 0) {
    return 0;
  }
  if (auto* known = datatype_sizes.find_or_add(type)) known->set(size);
  return size;
}

}  // namespace waitscope::mpi
