#pragma once

#include <span>

// MPICH's chain of tools. It calls those that MPIR_CVAR_QMPI_TOOL_LIST names, if it was built to.
namespace waitscope::mpi {

struct Function;

struct QmpiHook {
  int number;
  Function* function;
  void (*entry_point)();
};

// Generated; empty for an MPI without QMPI.
std::span<const QmpiHook> qmpi_hooks();

// Before the first call to MPI.
void offer_qmpi_tool();
bool qmpi_is_active();

// Not before a call has come down the chain: the tools behind us start after we do.
void* find_next_in_chain(Function& function);

}  // namespace waitscope::mpi
