#pragma once

#include "aggregator/record/tool_scope.h"
#include "mpit_plugin/abi.h"

// The program's MPI. We link none: it may have any soname, and be loaded late and locally.
namespace waitscope::mpi {

enum class Library {
  kAbsent,   // So far.
  kForeign,  // It has another ABI, so calls only pass through.
  kOurs,
};

Library find_library();

// The definition that ours stands in front of, or one that only MPI has; null if there is none.
void* find_symbol(const char* name);

// Whether the program's calls to `name` go to someone else first.
bool is_defined_ahead(const char* name);
// Whether they go on from us to someone who is not MPI.
bool is_defined_behind(const char* name);

template <typename Signature>
struct OwnCall;

template <typename... Parameters>
struct OwnCall<int(Parameters...)> {
  void* target;

  int operator()(Parameters... arguments) const {
    const record::ToolScope scope;
    return reinterpret_cast<int (*)(Parameters...)>(target)(arguments...);
  }
};

void* find_symbol_once(Relaxed<void*>& known, const char* name);

}  // namespace waitscope::mpi

// For the tool's own calls, which are never recorded: PMPI(Comm_size)(comm, &size).
#define PMPI(name)                                                   \
  (::waitscope::mpi::OwnCall<decltype(PMPI_##name)>{[] {             \
    static constinit ::waitscope::Relaxed<void*> known;              \
    return ::waitscope::mpi::find_symbol_once(known, "PMPI_" #name); \
  }()})
