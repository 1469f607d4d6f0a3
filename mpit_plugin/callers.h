#pragma once

#include "mpit_plugin/call.h"

namespace waitscope::mpi {

// Whether a call that returns to `address` stands for one that the program made. Those that MPI,
// its bindings and other tools make for their own ends do not.
bool is_call_of_program(const record::Region& function, Door door, const void* address) noexcept;

}  // namespace waitscope::mpi
