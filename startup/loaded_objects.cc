#include "startup/loaded_objects.h"

#include <algorithm>

namespace waitscope::startup {
namespace {

template <typename T>
const T* at_offset(const void* from, std::size_t bytes) {
  return reinterpret_cast<const T*>(static_cast<const char*>(from) + bytes);
}

}  // namespace

const ElfW(Dyn) * LoadedObject::entry(ElfW(Sxword) tag) const {
  for (const ElfW(Dyn)* at = map_->l_ld; at != nullptr && at->d_tag != DT_NULL; ++at) {
    if (at->d_tag == tag) return at;
  }
  return nullptr;
}

template <typename T>
const T* LoadedObject::table(ElfW(Sxword) tag) const {
  const ElfW(Dyn)* found = entry(tag);
  if (found == nullptr) return nullptr;
  // The loader relocates only some entries in place, and none in a read-only section.
  const ElfW(Addr) address = found->d_un.d_ptr;
  return reinterpret_cast<const T*>(address < map_->l_addr ? address + map_->l_addr : address);
}

std::string_view LoadedObject::soname() const {
  const ElfW(Dyn)* name = entry(DT_SONAME);
  return name == nullptr ? "" : table<char>(DT_STRTAB) + name->d_un.d_val;
}

// The symbol table has no stated size, but each symbol that the object uses has a relocation.
std::size_t LoadedObject::symbol_count() const {
  std::size_t count = 0;
  for (const auto& [tag, size_tag] : {std::pair{DT_RELA, DT_RELASZ}, {DT_JMPREL, DT_PLTRELSZ}}) {
    const auto* relocations = table<ElfW(Rela)>(tag);
    if (relocations == nullptr) continue;
    for (std::size_t i = 0; i < entry(size_tag)->d_un.d_val / sizeof *relocations; ++i) {
      count = std::max<std::size_t>(count, ELF64_R_SYM(relocations[i].r_info) + 1);
    }
  }
  return count;
}

std::vector<std::string> LoadedObject::imports_from(std::string_view soname) const {
  const char* names = table<char>(DT_STRTAB);
  const auto* library = table<ElfW(Verneed)>(DT_VERNEED);
  while (library != nullptr && names + library->vn_file != soname) {
    library = library->vn_next == 0 ? nullptr : at_offset<ElfW(Verneed)>(library, library->vn_next);
  }
  if (library == nullptr) return {};

  const auto* symbols = table<ElfW(Sym)>(DT_SYMTAB);
  const auto* versions = table<ElfW(Versym)>(DT_VERSYM);
  const std::size_t count = symbol_count();
  std::vector<std::string> imports;
  const auto* version = at_offset<ElfW(Vernaux)>(library, library->vn_aux);
  for (int left = library->vn_cnt; left > 0; --left) {
    for (std::size_t i = 0; i < count; ++i) {
      if (versions[i] != version->vna_other) continue;
      imports.push_back(std::string(names + symbols[i].st_name) + "@" +
                        (names + version->vna_name));
    }
    version = at_offset<ElfW(Vernaux)>(version, version->vna_next);
  }
  return imports;
}

std::vector<LoadedObject> loaded_objects() {
  std::vector<LoadedObject> objects;
  for (const link_map* map = _r_debug.r_map; map != nullptr; map = map->l_next) {
    objects.emplace_back(*map);
  }
  return objects;
}

}  // namespace waitscope::startup
