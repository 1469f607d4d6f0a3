#include "mpit_plugin/callers.h"

#include <dlfcn.h>

#include <algorithm>

#include "aggregator/record/modules.h"
#include "mpit_plugin/library.h"
#include "support/contain.h"
#include "support/file.h"
#include "support/words.h"

namespace waitscope::mpi {
namespace {

bool is_binding(const record::Module& module) {
  const std::string_view name = base_name(module.path);
  return std::ranges::any_of(std::array{"fort", "mpifh", "usempi", "cxx"},
                             [&](const char* part) { return name.find(part) != name.npos; });
}

// Empty unless the function is exported.
std::string function_holding(const void* address) {
  Dl_info place;
  const bool is_named = dladdr(static_cast<const char*>(address) - 1, &place) != 0;
  return is_named && place.dli_sname != nullptr ? place.dli_sname : "";
}

// A binding of MPI_Alltoallv asks for the communicator's size, and one of MPI_Send may make a
// datatype for an array section.
bool is_helper_of_binding(std::string_view name, const void* address) {
  name.remove_prefix(name.find('_') + 1);
  if (name.ends_with("_c")) name.remove_suffix(2);
  const std::string holder = lower_case(function_holding(address));
  if (holder.empty()) return name.starts_with("Type_") || name.starts_with("Comm_");
  return holder.find(lower_case(name)) == holder.npos;
}

bool is_passed_on_by_tool(std::string_view name, const void* address) {
  if (!is_defined_ahead(std::string(name).c_str())) return false;
  const std::string holder = function_holding(address);
  return holder == name || !holder.starts_with("MPI_");
}

bool judge(const record::Region& function, Door door, const void* address) {
  const record::Module* module = record::find_module(word_of(address));
  if (module != nullptr && module->role == record::ModuleRole::kMpi) {
    return is_binding(*module) && (function.kind != profile::RegionKind::kMpiLocal ||
                                   !is_helper_of_binding(function.name, address));
  }
  // A binding with no error code to store jumps to the C function, and so leaves no trace.
  const bool may_be_jump = function.name.starts_with("MPI_Wti") && find_symbol("mpi_wtime_");
  return door == Door::kMpi || may_be_jump || is_passed_on_by_tool(function.name, address);
}

}  // namespace

bool is_call_of_program(const record::Region& function, Door door, const void* address) noexcept {
  const record::ToolScope scope;
  bool verdict = true;
  contain("finding a caller", [&] { verdict = judge(function, door, address); });
  return verdict;
}

}  // namespace waitscope::mpi
