#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "support/symbols/elf_file.h"

namespace waitscope::symbols {

// The functions and variables in a file's ELF symbol table. The file must outlive it.
class SymbolTable {
 public:
  SymbolTable(const ElfFile& file, std::string_view section_name);

  // Both are empty if there is none. A symbol holds only the bytes that its size claims, since in a
  // stripped file whatever follows it is some other function.
  std::string_view holding(std::uint64_t address) const;
  std::string_view starting_at(std::uint64_t address) const;

 private:
  struct Entry {
    std::uint64_t start;
    std::uint64_t size;
    std::uint32_t name_offset;
    bool is_local;
  };

  const Entry* last_at_or_before(std::uint64_t address) const;
  std::string_view name_of(const Entry& entry) const;

  Elf* elf_;
  std::size_t names_section_ = 0;
  std::vector<Entry> entries_;
};

}  // namespace waitscope::symbols
