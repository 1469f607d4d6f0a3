#pragma once

#include <elfutils/libdw.h>
#include <gelf.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "support/file.h"

namespace waitscope::symbols {

struct Section {
  Elf_Scn* handle;
  GElf_Shdr header;
};

class ElfFile {
 public:
  // Null unless the path leads to a regular file in the ELF format.
  static std::unique_ptr<ElfFile> open(const std::string& path);
  ElfFile(const ElfFile&) = delete;
  ~ElfFile();

  Elf* elf() const { return elf_; }
  std::uint64_t changed_unix_ns() const { return changed_unix_ns_; }
  std::string build_id() const;
  std::uint32_t checksum() const;
  // Only a section that has contents.
  std::optional<Section> section(std::string_view name) const;
  bool has_debug_information() const;
  // Read on first use; null if there is none.
  Dwarf* dwarf();
  // From the unwind tables, which stripping leaves.
  std::optional<std::uint64_t> start_of_function_at(std::uint64_t address);

 private:
  ElfFile() = default;

  Descriptor file_;
  std::uint64_t changed_unix_ns_ = 0;
  Elf* elf_ = nullptr;
  Dwarf* dwarf_ = nullptr;
  Dwarf_CFI* unwind_tables_ = nullptr;
};

}  // namespace waitscope::symbols
