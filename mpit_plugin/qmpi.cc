#include "mpit_plugin/qmpi.h"

#include <cstring>

#include "mpit_plugin/call.h"
#include "mpit_plugin/library.h"

namespace waitscope::mpi {
namespace {

constinit int own_tool = 0;  // Our place in the chain, from 1.

#ifdef QMPI_MAX_TOOL_NAME_LENGTH

#define QMPI(name) (OwnCall<decltype(QMPI_##name)>{find_symbol("QMPI_" #name)})

// Each version of MPICH numbers the functions in its own way.
bool has_our_numbering() {
  const auto* version = static_cast<const char*>(find_symbol("MPII_Version_string"));
  return version != nullptr && std::strcmp(version, MPICH_VERSION) == 0;
}

void join_chain(int tool) {
  if (!has_our_numbering()) {
    return runtime::notice("qmpi-version",
                           "PMPI is used and not QMPI, whose function numbers hold for one version "
                           "of MPICH only: Waitscope was built with " MPICH_VERSION ".");
  }
  const auto register_function = QMPI(Register_function);
  for (const QmpiHook& hook : qmpi_hooks()) {
    hook.function->has_qmpi_hook = true;
    for (auto& admission : hook.function->admission) admission.set(Admission::kUndecided);
    register_function(tool, static_cast<QMPI_Functions_enum>(hook.number), hook.entry_point);
  }
  own_tool = tool;
}

#endif

}  // namespace

void offer_qmpi_tool() {
#ifdef QMPI_MAX_TOOL_NAME_LENGTH
  const auto register_name = QMPI(Register_tool_name);
  if (register_name.target != nullptr) register_name("waitscope", join_chain);
#endif
}

void* find_next_in_chain([[maybe_unused]] Function& function) {
  void (*next)() = nullptr;
#ifdef QMPI_MAX_TOOL_NAME_LENGTH
  for (const QmpiHook& hook : qmpi_hooks()) {
    if (hook.function != &function) continue;
    const auto number = static_cast<QMPI_Functions_enum>(hook.number);
    QMPI(Get_function)(own_tool, number, &next, &function.next_qmpi_tool);
  }
#endif
  return reinterpret_cast<void*>(next);
}

bool qmpi_is_active() { return own_tool != 0; }

}  // namespace waitscope::mpi
