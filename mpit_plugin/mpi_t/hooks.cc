#include "mpit_plugin/mpi_t/hooks.h"

namespace waitscope::mpi_t {

void before_init() noexcept {}
void after_init(bool) noexcept {}
void before_finalize() noexcept {}
void communicator_begins(MPI_Comm) noexcept {}
void communicator_ends(MPI_Comm) noexcept {}
void read_after(const record::Visit&) noexcept {}

}  // namespace waitscope::mpi_t
