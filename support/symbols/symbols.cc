#include "support/symbols/symbols.h"

#include <fmt/core.h>

#include "support/symbols/debug_information.h"
#include "support/symbols/gcc_forks.h"
#include "support/symbols/module_files.h"
#include "support/symbols/readable.h"
#include "support/symbols/symbol_table.h"

namespace waitscope::symbols {

struct ModuleSymbols::State {
  std::string file_name;
  ModuleFiles files;
  std::optional<SymbolTable> table;

  const SymbolTable& symbol_table() {
    for (const ElfFile* file : {files.separate_debug.get(), files.binary.get()}) {
      if (!table && file != nullptr && file->section(".symtab")) table.emplace(*file, ".symtab");
    }
    if (!table)
      table.emplace(files.binary != nullptr ? *files.binary : *files.separate_debug, ".dynsym");
    return *table;
  }

  bool is_call_stub(std::uint64_t address) const {
    for (const char* name : {".plt", ".plt.sec", ".plt.got"}) {
      const std::optional<Section> section = files.binary->section(name);
      if (section && address - section->header.sh_addr < section->header.sh_size) return true;
    }
    return false;
  }

  // Leaves the function empty if not even its start is known.
  void name_without_dwarf(std::uint64_t address, Symbol& symbol) {
    std::string_view name = symbol_table().holding(address);
    if (name.empty() && files.binary != nullptr) {
      if (is_call_stub(address)) {
        symbol.linkage_name = ".plt";
        symbol.function = fmt::format("(call stubs of {})", file_name);
      } else if (const auto start = files.binary->start_of_function_at(address)) {
        symbol.function = fmt::format("{}+{:#x}", file_name, *start);
        // Assembly often gives its symbols no size.
        name = symbol_table().starting_at(*start);
      }
    }
    if (name.empty()) return;
    symbol.function = readable_name(name);
    symbol.linkage_name = without_suffixes(name);
    symbol.is_openmp_body = is_openmp_body(name);
  }
};

ModuleSymbols::ModuleSymbols(const ModuleIdentity& module, std::span<const std::string> search_path)
    : state_(new State{std::string(base_name(module.path)), {module, search_path}}) {}

ModuleSymbols::~ModuleSymbols() = default;

Availability ModuleSymbols::availability() const { return state_->files.availability; }

std::vector<SymbolChain> ModuleSymbols::look_up(std::span<const std::uint64_t> addresses,
                                                bool with_lines) {
  std::vector<SymbolChain> chains(addresses.size());
  if (availability() != Availability::kFound) return chains;
  const ModuleFiles& files = state_->files;
  ElfFile& debug = files.separate_debug != nullptr ? *files.separate_debug : *files.binary;
  if (with_lines && debug.has_debug_information()) {
    look_up_in_dwarf(debug.dwarf(), addresses, chains);
    if (files.binary != nullptr) {
      move_forks_to_directives(*files.binary, debug.dwarf(), state_->symbol_table(), addresses,
                               chains);
    }
  }
  for (std::size_t i = 0; i < addresses.size(); ++i) {
    SymbolChain& chain = chains[i];
    if (chain.empty()) chain.emplace_back();
    Symbol& holder = chain.back();
    if (holder.function.empty()) {
      state_->name_without_dwarf(addresses[i], holder);
    } else if (!holder.linkage_name.starts_with("_Z")) {
      // GCC's DWARF has no linkage name for a static C++ function.
      const std::string_view name = state_->symbol_table().holding(addresses[i]);
      if (name.starts_with("_Z")) holder.linkage_name = without_suffixes(name);
    }
    if (chain.size() == 1 && holder.function.empty() && holder.file.empty()) chain.clear();
  }
  return chains;
}

}  // namespace waitscope::symbols
