#include "mpit_plugin/library.h"

#include <dlfcn.h>
#include <fmt/core.h>
#include <link.h>

#include <atomic>
#include <string>

#include "aggregator/record/modules.h"
#include "mpit_plugin/qmpi.h"
#include "runtime/runtime.h"
#include "support/contain.h"
#include "support/file.h"

namespace waitscope::mpi {
namespace {

constinit std::atomic<void*> library_handle{nullptr};
constinit std::atomic<Library> library{Library::kAbsent};

const record::Module* module_of(const void* symbol) { return record::find_module(word_of(symbol)); }

bool is_ours(const void* symbol) { return module_of(symbol) == module_of(&library); }

// A failed look-up must not leave its message for the program's next dlerror().
void* look_up(void* handle, const char* name) {
  void* symbol = dlsym(handle, name);
  if (symbol == nullptr) dlerror();
  return symbol;
}

void* open_loaded(const char* path) { return dlopen(path, RTLD_LAZY | RTLD_NOLOAD); }

// One at a time, since dlopen under the lock of dl_iterate_phdr can deadlock.
bool copy_path_of_object(int index, std::array<char, 4096>& path) {
  std::pair search{index, &path};
  const auto visit = [](dl_phdr_info* object, std::size_t, void* data) {
    auto& [left, room] = *static_cast<decltype(search)*>(data);
    if (left-- > 0) return 0;
    (*room)[std::string_view(object->dlpi_name).copy(room->data(), room->size() - 1)] = '\0';
    return 1;
  };
  return dl_iterate_phdr(visit, &search) != 0;
}

void* find_in_any_object(const char* name) {
  std::array<char, 4096> path;
  for (int index = 1; copy_path_of_object(index, path); ++index) {
    void* handle = open_loaded(path.data());
    if (handle == nullptr) continue;
    void* symbol = look_up(handle, name);
    dlclose(handle);
    if (symbol != nullptr && !is_ours(symbol)) return symbol;
  }
  return nullptr;
}

void warn_of_foreign(std::string_view path, bool is_open_mpi, bool is_mpich) {
  const char* remedy = is_open_mpi
                           ? "Use `waitscope run --mpi openmpi`, or libwaitscope-openmpi.so."
                       : is_mpich ? "Use `waitscope run --mpi mpich`, or libwaitscope.so."
                                  : "Only the ABIs of MPICH and Open MPI are known.";
  runtime::warning("mpi-abi", fmt::format("MPI is not measured: this library is for {}, and {} has "
                                          "another ABI. {}",
                                          kIsOpenMpi ? "Open MPI" : "MPICH", path, remedy));
}

Library identify(void* handle, const char* path) {
  const bool is_open_mpi = look_up(handle, "ompi_mpi_comm_world") != nullptr;
  // MPICH can also be built with the ABI of the MPI standard.
  const bool is_mpich =
      look_up(handle, "MPIR_Dup_fn") != nullptr && !base_name(path).starts_with("libmpi_abi");
  if (kIsOpenMpi ? is_open_mpi : is_mpich) return Library::kOurs;
  contain("naming the MPI", [&] { warn_of_foreign(path, is_open_mpi, is_mpich); });
  return Library::kForeign;
}

}  // namespace

Library find_library() {
  if (library != Library::kAbsent) return library;
  const record::ToolScope scope;
  const void* sign = find_symbol("PMPI_Get_version");
  Dl_info object;
  if (sign == nullptr || dladdr(sign, &object) == 0) return Library::kAbsent;
  // Never closed, since we keep addresses in it.
  void* handle = open_loaded(object.dli_fname);
  const Library found = identify(handle, object.dli_fname);
  if (library_handle.exchange(handle) == nullptr && found == Library::kOurs) offer_qmpi_tool();
  return library = found;
}

void* find_symbol(const char* name) {
  const record::ToolScope scope;
  if (void* symbol = look_up(RTLD_NEXT, name)) return symbol;
  return library_handle != nullptr ? look_up(library_handle, name) : find_in_any_object(name);
}

void* find_symbol_once(Relaxed<void*>& known, const char* name) {
  if (known.get() == nullptr) known.set(find_symbol(name));
  return known.get();
}

// The program may hold its own copy of the object, which then is the one that counts.
void* find_constant(const char* name) {
  const record::ToolScope scope;
  void* symbol = look_up(RTLD_DEFAULT, name);
  return symbol != nullptr ? symbol : find_symbol(name);
}

bool is_defined_ahead(const char* name) {
  const record::ToolScope scope;
  const void* first = look_up(RTLD_DEFAULT, name);
  return first == nullptr || !is_ours(first);
}

bool is_defined_behind(const char* name) {
  return module_of(find_symbol(name)) != module_of(find_symbol("PMPI_Get_version"));
}

}  // namespace waitscope::mpi
