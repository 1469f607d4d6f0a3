#include "support/symbols/symbol_table.h"

#include <algorithm>
#include <tuple>

namespace waitscope::symbols {

SymbolTable::SymbolTable(const ElfFile& file, std::string_view section_name) : elf_(file.elf()) {
  const std::optional<Section> section = file.section(section_name);
  Elf_Data* data = section ? elf_getdata(section->handle, nullptr) : nullptr;
  if (section) names_section_ = section->header.sh_link;
  GElf_Sym symbol;
  for (int i = 0; data != nullptr && gelf_getsym(data, i, &symbol) != nullptr; ++i) {
    const int type = GELF_ST_TYPE(symbol.st_info);
    if ((type != STT_FUNC && type != STT_OBJECT) || symbol.st_shndx == SHN_UNDEF) continue;
    entries_.push_back({symbol.st_value, symbol.st_size, symbol.st_name,
                        GELF_ST_BIND(symbol.st_info) == STB_LOCAL});
  }
  std::ranges::sort(entries_, {}, &Entry::start);
}

std::string_view SymbolTable::name_of(const Entry& entry) const {
  const char* name = elf_strptr(elf_, names_section_, entry.name_offset);
  return name == nullptr ? "" : name;
}

const SymbolTable::Entry* SymbolTable::last_at_or_before(std::uint64_t address) const {
  const auto end = std::ranges::upper_bound(entries_, address, {}, &Entry::start);
  if (end == entries_.begin()) return nullptr;
  const auto aliases = std::ranges::equal_range(entries_, end[-1].start, {}, &Entry::start);
  // Of several names, the one that a programmer would have called: malloc, not __libc_malloc.
  return &*std::ranges::min_element(aliases, {}, [&](const Entry& entry) {
    const std::string_view versioned = name_of(entry);
    const std::string_view name = versioned.substr(0, versioned.find('@'));
    const bool is_outdated = name != versioned && versioned.find("@@") == versioned.npos;
    return std::tuple(entry.size == 0, entry.is_local, is_outdated, name.find_first_not_of('_'),
                      name.size(), name);
  });
}

std::string_view SymbolTable::holding(std::uint64_t address) const {
  const Entry* entry = last_at_or_before(address);
  return entry != nullptr && address - entry->start < entry->size ? name_of(*entry) : "";
}

std::string_view SymbolTable::starting_at(std::uint64_t address) const {
  const Entry* entry = last_at_or_before(address);
  return entry != nullptr && entry->start == address ? name_of(*entry) : "";
}

}  // namespace waitscope::symbols
