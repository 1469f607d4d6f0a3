#include "mpit_plugin/qmpi.h"

#include <cstring>

#include "mpit_plugin/call.h"
#include "mpit_plugin/library.h"

namespace waitscope::mpi {
namespace {

constinit bool is_active = false;

#ifdef QMPI_MAX_TOOL_NAME_LENGTH

#define QMPI(name) (OwnCall<decltype(QMPI_##name)>{find_symbol("QMPI_" #name)})

// Each version of MPICH numbers the functions in its own way.
bool has_our_numbering() {
  const auto* version = static_cast<const char*>(find_symbol("MPII_Version_string"));
  return version != nullptr && std::strcmp(version, MPICH_VERSION) == 0;
}

// MPICH starts the tools from the last to the first, so those behind us are in place.
void join_chain(int tool) {
  if (!has_our_numbering()) {
    return runtime::notice("qmpi-version",
                           "PMPI is used and not QMPI, whose function numbers hold for one version "
                           "of MPICH only: Waitscope was built with " MPICH_VERSION ".");
  }
  const auto get_function = QMPI(Get_function);
  const auto register_function = QMPI(Register_function);
  const auto at = [](Door door) { return static_cast<std::size_t>(door); };
  for (const QmpiHook& hook : qmpi_hooks()) {
    const auto number = static_cast<QMPI_Functions_enum>(hook.number);
    Function& function = *hook.function;
    void (*next)() = nullptr;
    get_function(tool, number, &next, &function.next_qmpi_tool);
    if (next == nullptr) continue;
    function.target[at(Door::kQmpi)].set(reinterpret_cast<void*>(next));
    function.admission[at(Door::kQmpi)].set(Admission::kAll);
    function.admission[at(Door::kMpi)].set(Admission::kNone);
    function.admission[at(Door::kPmpi)].set(Admission::kNone);
    register_function(tool, number, hook.entry_point);
  }
  is_active = true;
}

#endif

}  // namespace

void offer_qmpi_tool() {
#ifdef QMPI_MAX_TOOL_NAME_LENGTH
  const auto register_name = QMPI(Register_tool_name);
  if (register_name.target != nullptr) register_name("waitscope", join_chain);
#endif
}

bool qmpi_is_active() { return is_active; }

}  // namespace waitscope::mpi
