#include "support/symbols/debug_information.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <ranges>

#include "support/symbols/function_names.h"

namespace waitscope::symbols {
namespace {

constexpr int kMostDepth = 1000;

struct Wanted {
  SymbolChain* chain;
  std::vector<Dwarf_Die> functions;  // The outermost first.
};

// Reads one compilation unit once for all the addresses in it.
class UnitReader {
 public:
  UnitReader(Dwarf_Die unit, std::map<std::uint64_t, Wanted>& wanted, bool at_entries)
      : unit_(unit),
        entries_(entries_of(unit)),
        names_(entries_),
        wanted_(wanted),
        at_entries_(at_entries) {
    dwarf_getsrcfiles(&unit_, &files_, nullptr);
  }

  void read() {
    find_functions(entries_, 0);
    for (auto& [address, wanted] : wanted_) {
      if (!wanted.functions.empty()) fill(address, wanted);
    }
    std::erase_if(wanted_, [](const auto& entry) { return !entry.second.functions.empty(); });
    // GCC puts OpenMP bodies and lambdas inside functions that do not hold their addresses.
    enters_every_function_ = true;
    if (!wanted_.empty()) find_functions(entries_, 0);
    for (auto& [address, wanted] : wanted_) fill(address, wanted);
  }

 private:
  // With split DWARF, the unit itself has only the lines.
  static Dwarf_Die entries_of(Dwarf_Die& unit) {
    std::uint8_t type = 0;
    Dwarf_Die split{};
    dwarf_cu_info(unit.cu, nullptr, &type, nullptr, &split, nullptr, nullptr, nullptr);
    return type == DW_UT_skeleton && split.addr != nullptr ? split : unit;
  }

  bool claim_addresses(Dwarf_Die& function, bool is_inlined) {
    bool has_any = false;
    for_each_range(function, [&](std::uint64_t begin, std::uint64_t end) {
      for (auto at = wanted_.lower_bound(begin); at != wanted_.end() && at->first < end; ++at) {
        if (!is_inlined) at->second.functions.clear();
        at->second.functions.push_back(function);
        has_any = true;
      }
    });
    return has_any;
  }

  void find_functions(Dwarf_Die& scope, int depth) {
    if (depth == kMostDepth) return;
    for_each_child(scope, [&](Dwarf_Die& child) {
      const int tag = dwarf_tag(&child);
      bool enters = tag == DW_TAG_namespace || tag == DW_TAG_module || tag == DW_TAG_lexical_block;
      if (tag == DW_TAG_subprogram) {
        enters = claim_addresses(child, false) || enters_every_function_;
      } else if (tag == DW_TAG_inlined_subroutine) {
        enters = claim_addresses(child, true);
      } else if (tag == DW_TAG_structure_type || tag == DW_TAG_class_type) {
        enters = enters_every_function_;
      }
      if (enters) find_functions(child, depth + 1);
    });
  }

  const std::string& full_path(const char* file) {
    const auto [known, is_new] = paths_.try_emplace(file);
    if (is_new && file != nullptr) {
      known->second =
          (std::filesystem::path(text_of(unit_, DW_AT_comp_dir)) / file).lexically_normal();
    }
    return known->second;
  }

  // Of several rows for one address, libdw's own search gives the last.
  Dwarf_Line* first_row_at(std::uint64_t address) {
    Dwarf_Lines* rows = nullptr;
    std::size_t count = 0;
    dwarf_getsrclines(&unit_, &rows, &count);
    const auto indices = std::views::iota(std::size_t{0}, count);
    const auto first = std::ranges::partition_point(indices, [&](std::size_t i) {
      Dwarf_Addr at = 0;
      bool is_end = false;
      dwarf_lineaddr(dwarf_onesrcline(rows, i), &at);
      dwarf_lineendsequence(dwarf_onesrcline(rows, i), &is_end);
      return at < address || (at == address && is_end);
    });
    return first == indices.end() ? nullptr : dwarf_onesrcline(rows, *first);
  }

  void fill(std::uint64_t address, Wanted& wanted) {
    if (at_entries_ && !wanted.functions.empty()) wanted.functions.resize(1);
    Dwarf_Line* row = at_entries_ ? first_row_at(address) : dwarf_getsrc_die(&unit_, address);
    const char* file = row == nullptr ? nullptr : dwarf_linesrc(row, nullptr, nullptr);
    int line = 0;
    if (row != nullptr) dwarf_lineno(row, &line);
    SymbolChain& chain = *wanted.chain;
    if (wanted.functions.empty() && file != nullptr) {
      chain.push_back({.file = full_path(file), .line = static_cast<std::uint32_t>(line)});
    }
    for (auto die = wanted.functions.rbegin(); die != wanted.functions.rend(); ++die) {
      Symbol symbol = names_.of(*die);
      symbol.file = full_path(file);
      symbol.line = line;
      const bool is_inlined = die + 1 != wanted.functions.rend();
      if (symbol.is_openmp_body && !chain.empty() && chain.back().is_openmp_body) {
        // Clang wraps each body in a second function, and only that one says where a task is.
        symbol.file = chain.back().file;
        symbol.line = chain.back().line;
        chain.pop_back();
      }
      // Vector intrinsics are no more than operators.
      if (!is_inlined || !symbol.function.starts_with("_mm")) chain.push_back(std::move(symbol));
      line = static_cast<int>(number_of(*die, DW_AT_call_line));
      file = dwarf_filesrc(files_, number_of(*die, DW_AT_call_file), nullptr, nullptr);
    }
  }

  Dwarf_Die unit_;
  Dwarf_Die entries_;
  Dwarf_Files* files_ = nullptr;
  FunctionNames names_;
  std::map<std::uint64_t, Wanted>& wanted_;
  bool at_entries_;
  std::map<const char*, std::string> paths_;
  bool enters_every_function_ = false;
};

}  // namespace

// Clang writes no .debug_aranges, on which libdw's own search depends, so each unit is asked.
void look_up_in_dwarf(Dwarf* dwarf, std::span<const std::uint64_t> addresses,
                      std::span<SymbolChain> chains, bool at_entries) {
  Dwarf_CU* handle = nullptr;
  Dwarf_Die unit;
  while (dwarf_get_units(dwarf, handle, &handle, nullptr, nullptr, &unit, nullptr) == 0) {
    if (unit.addr == nullptr) continue;
    std::map<std::uint64_t, Wanted> wanted;
    for_each_range(unit, [&](std::uint64_t begin, std::uint64_t end) {
      std::size_t i = std::ranges::lower_bound(addresses, begin) - addresses.begin();
      for (; i < addresses.size() && addresses[i] < end; ++i) {
        if (chains[i].empty()) wanted[addresses[i]].chain = &chains[i];
      }
    });
    if (!wanted.empty()) UnitReader(unit, wanted, at_entries).read();
  }
}

}  // namespace waitscope::symbols
