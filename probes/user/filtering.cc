#include "probes/user/filtering.h"

#include <fmt/core.h>

#include "probes/user/names/function_identity.h"
#include "runtime/runtime.h"
#include "support/contain.h"
#include "support/file.h"
#include "support/filter.h"
#include "support/options.h"

namespace waitscope::user {
namespace {

using Identify = decltype(&waitscope_identify_function);

constinit const Filter* filter = nullptr;

// Names come from a library of their own, so that libdw stays out of all other programs.
Identify load_names_library() {
  const record::Module* self = record::find_module(reinterpret_cast<std::uintptr_t>(&filter));
  std::string path = self == nullptr ? "" : self->path;
  path.replace(path.size() - base_name(path).size(), path.npos, "libwaitscope-names.so");
  void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library != nullptr) {
    return reinterpret_cast<Identify>(dlsym(library, "waitscope_identify_function"));
  }
  runtime::warning("filter-names",
                   fmt::format("WAITSCOPE_FILTER is not applied to functions: {}.", dlerror()));
  return nullptr;
}

bool excludes_function_at(std::uintptr_t address) {
  static constinit Relaxed<Identify> identify;
  if (identify.get() == nullptr) identify.set(load_names_library());
  const record::Module* module = record::find_module(address);
  if (identify.get() == nullptr || module == nullptr) return false;
  std::vector<const char*> search_path;
  for (const std::string& directory : runtime::options().search_path) {
    search_path.push_back(directory.c_str());
  }
  search_path.push_back(nullptr);
  const auto [name, linkage_name, file] = identify.get()(
      module->path, module->build_id.data(), address - module->load_bias, search_path.data());
  return filter->excludes(name, linkage_name, file);
}

}  // namespace

void load_filter() {
  const std::string& path = runtime::options().filter;
  if (path.empty()) return;
  try {
    Filter rules = Filter::read(path);
    if (!rules.empty()) filter = new Filter(std::move(rules));
  } catch (const std::exception& error) {
    runtime::warning("filter", fmt::format("WAITSCOPE_FILTER is ignored: {}.", error.what()));
  }
}

bool is_region_excluded(std::string_view name) noexcept {
  bool is_excluded = false;
  contain("filtering",
          [&] { is_excluded = filter != nullptr && filter->excludes(std::string(name)); });
  return is_excluded;
}

bool is_function_excluded(const void* function) noexcept {
  bool is_excluded = false;
  contain("filtering", [&] {
    is_excluded =
        filter != nullptr && excludes_function_at(reinterpret_cast<std::uintptr_t>(function));
  });
  return is_excluded;
}

}  // namespace waitscope::user
