#include "aggregator/record/modules.h"

#include <dlfcn.h>
#include <elf.h>
#include <link.h>
#include <sys/auxv.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <climits>
#include <cstring>
#include <span>
#include <string_view>

#include "aggregator/record/arena.h"
#include "support/file.h"

namespace waitscope::record {
namespace {

struct LoadedModule {
  Module module;
  Id loading;  // Tells this loading from another one at the same address.
  std::array<char, PATH_MAX - 128> path;
};

constinit std::array<std::atomic<const LoadedModule*>, 4096> loaded_modules{};

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

ModuleRole role_by_name(std::string_view path) {
  const std::string_view name = base_name(path);
  const std::string_view stem = name.substr(0, name.find('.'));
  // Python wheels rename the libraries that they carry to libgomp-HASH.
  if (is_among(stem.substr(0, stem.find('-')), {"libomp", "libomp5", "libiomp5", "libgomp"})) {
    return ModuleRole::kOpenMp;
  }
  const bool is_plugin_of_mpi = stem.starts_with("mca_") || stem.starts_with("libmca_") ||
                                stem.starts_with("libuct_") || stem.starts_with("libmpi_");
  if (is_plugin_of_mpi ||
      is_among(stem, {"libmpi", "libmpich", "libmpifort", "libmpichfort", "libmpicxx",
                      "libmpichcxx", "libopen-pal", "libopen-rte", "libpmix", "libucp", "libucs",
                      "libuct", "libucm", "libfabric"})) {
    return ModuleRole::kMpi;
  }
  if (is_among(stem, {"libc", "libpthread", "libdl", "linux-vdso"}) ||
      stem.starts_with("ld-linux")) {
    return ModuleRole::kSystem;
  }
  if (is_among(stem, {"libstdc++", "libc++", "libgfortran", "libgcc_s"})) {
    return ModuleRole::kLanguage;
  }
  return ModuleRole::kLibrary;
}

std::span<const Elf64_Phdr> segments_of(const dl_find_object& object, bool is_program) {
  if (is_program) {
    return {reinterpret_cast<const Elf64_Phdr*>(getauxval(AT_PHDR)), getauxval(AT_PHNUM)};
  }
  const auto* start = static_cast<const char*>(object.dlfo_map_start);
  const auto* header = reinterpret_cast<const Elf64_Ehdr*>(start);
  if (std::memcmp(header->e_ident, ELFMAG, SELFMAG) != 0 || header->e_phoff != sizeof *header) {
    return {};
  }
  return {reinterpret_cast<const Elf64_Phdr*>(header + 1), header->e_phnum};
}

std::string_view find_build_id(const dl_find_object& object, bool is_program) {
  for (const Elf64_Phdr& segment : segments_of(object, is_program)) {
    if (segment.p_type != PT_NOTE) continue;
    const auto* at = reinterpret_cast<const char*>(object.dlfo_link_map->l_addr + segment.p_vaddr);
    const char* const end = at + segment.p_memsz;
    while (at + sizeof(Elf64_Nhdr) <= end) {
      const auto* note = reinterpret_cast<const Elf64_Nhdr*>(at);
      const char* name = at + sizeof *note;
      const char* value = name + (note->n_namesz + 3) / 4 * 4;
      at = value + (note->n_descsz + 3) / 4 * 4;
      if (at <= end && note->n_type == NT_GNU_BUILD_ID && std::memcmp(name, "GNU", 4) == 0) {
        return {value, note->n_descsz};
      }
    }
  }
  return {};
}

void copy_absolute_path(std::string_view name, std::span<char> path) {
  const int program_errno = errno;
  std::size_t length = 0;
  if (name.empty()) {
    length = std::max<ssize_t>(0, readlink("/proc/self/exe", path.data(), path.size() - 1));
  } else if (name.front() != '/' && name.find('/') != name.npos &&
             getcwd(path.data(), path.size() - 1) != nullptr) {
    length = std::strlen(path.data());
    path[length++] = '/';
  }
  name.copy(path.data() + length, path.size() - 1 - length);
  errno = program_errno;
}

const LoadedModule* describe(const dl_find_object& object, std::string_view build_id, Id loading) {
  auto* loaded = static_cast<LoadedModule*>(map_pages(sizeof(LoadedModule)));
  if (loaded == nullptr) return nullptr;
  const std::string_view name = object.dlfo_link_map->l_name;
  copy_absolute_path(name, loaded->path);
  Module& module = loaded->module;
  module.path = loaded->path.data();
  module.id = id_of(build_id.empty() ? module.path : build_id);
  module.load_bias = object.dlfo_link_map->l_addr;
  const bool is_tool =
      object.dlfo_map_start <= &loaded_modules && &loaded_modules < object.dlfo_map_end;
  module.role = name.empty() ? ModuleRole::kProgram
                : is_tool    ? ModuleRole::kTool
                             : role_by_name(name);
  for (std::size_t i = 0; i < std::min(2 * build_id.size(), module.build_id.size() - 1); ++i) {
    module.build_id[i] = "0123456789abcdef"[(build_id[i / 2] >> (i % 2 == 0 ? 4 : 0)) & 15];
  }
  loaded->loading = loading;
  return loaded;
}

}  // namespace

const Module* find_module(std::uintptr_t address) {
  dl_find_object object;
  if (_dl_find_object(reinterpret_cast<void*>(address), &object) != 0) return nullptr;
  const link_map& map = *object.dlfo_link_map;
  const std::string_view build_id = find_build_id(object, map.l_name[0] == '\0');
  const Id loading = combine(id_of(build_id.empty() ? map.l_name : build_id), map.l_addr);
  for (std::size_t probe = 0; probe < 64; ++probe) {
    auto& place = loaded_modules[(loading + probe) % loaded_modules.size()];
    const LoadedModule* known = place.load(std::memory_order_acquire);
    if (known == nullptr) {
      const LoadedModule* fresh = describe(object, build_id, loading);
      if (fresh == nullptr) return nullptr;
      if (place.compare_exchange_strong(known, fresh)) return &fresh->module;
    }
    if (known->loading == loading) return &known->module;
  }
  return nullptr;
}

}  // namespace waitscope::record
