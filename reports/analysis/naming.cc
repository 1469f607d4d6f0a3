#include "reports/analysis/naming.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "aggregator/profile/definition_rows.h"
#include "aggregator/profile/run_rows.h"
#include "aggregator/profile/sample_rows.h"
#include "reports/analysis/names.h"
#include "support/file.h"
#include "support/symbols/symbols.h"

namespace waitscope::analysis {
namespace {

using profile::ModuleRole;
using profile::ModuleRow;
using profile::NoticeRow;
using profile::SymbolRow;
using symbols::Availability;
using symbols::SymbolChain;

// One module's frames by offset.
using Names = std::map<std::uint64_t, SymbolChain>;

enum class Knowledge { kNothing, kFunctionStart, kFunction, kLine };

// Why a module lacks names, and the notice for it, whose {} takes the modules' names.
struct Lack {
  std::string_view code;
  std::string_view text;
};
constexpr Lack kChanged = {
    "names-changed",
    "Code in {} is shown by offset, because the file is no longer the build that ran. Put a copy "
    "of that build in a directory of WAITSCOPE_SEARCH_PATH and run `waitscope report` again."};
constexpr Lack kMissing = {
    "names-missing",
    "Code in {} is shown by offset, because the file cannot be read here. Put a copy of it in a "
    "directory of WAITSCOPE_SEARCH_PATH and run `waitscope report` again."};
constexpr Lack kStripped = {
    "names-stripped",
    "Some functions in {} are shown by offset, because their symbols were stripped. Build with -g "
    "and do not strip, or install the debug files, or put them in a directory of "
    "WAITSCOPE_SEARCH_PATH and run `waitscope report` again."};
constexpr Lack kNoLines = {
    "names-no-lines",
    "There are no source lines for {}. Build with -g, which does not slow the program, or put the "
    "debug files in a directory of WAITSCOPE_SEARCH_PATH and run `waitscope report` again."};

Knowledge knowledge_in(const SymbolChain& chain) {
  if (chain.empty()) return Knowledge::kNothing;
  if (!chain.front().file.empty()) return Knowledge::kLine;
  return chain.back().linkage_name.empty() ? Knowledge::kFunctionStart : Knowledge::kFunction;
}

// Lines of the system's libraries help nobody, and their debug files take long to unpack.
bool is_users_code(const ModuleRow& module) {
  const std::string_view name = base_name(module.path);
  const bool is_maths = name.starts_with("libm.so") || name.starts_with("libmvec.so");
  return module.role == ModuleRole::kProgram || (module.role == ModuleRole::kLibrary && !is_maths);
}

std::map<Id, Names> known_names(const profile::Tables& shared) {
  std::map<Id, Names> names;
  for (const auto& frame : shared.rows<profile::FrameRow>()) names[frame.module][frame.offset];
  for (SymbolRow& row : shared.rows<SymbolRow>()) {
    names[row.module][row.offset].push_back({std::move(row.function), std::move(row.linkage_name),
                                             std::move(row.file), row.line, row.function_line,
                                             row.is_openmp_body});
  }
  return names;
}

// Its functions are always inlined, and a region's site is the line that calls them.
void drop_our_header(SymbolChain& chain) {
  while (chain.size() > 1 && base_name(chain.front().file) == "waitscope.h") {
    chain.erase(chain.begin());
  }
}

Availability improve(Names& names, const ModuleRow& module, std::uint64_t start_unix_ns,
                     const std::vector<std::string>& search_path) {
  const Knowledge aim = is_users_code(module) ? Knowledge::kLine : Knowledge::kFunction;
  std::vector<std::uint64_t> offsets;
  for (auto& [offset, chain] : names) {
    if (module.path.starts_with("linux-vdso")) chain = {{"(system clock)", module.path}};
    if (knowledge_in(chain) < aim) offsets.push_back(offset);
  }
  if (offsets.empty()) return Availability::kFound;
  symbols::ModuleSymbols file({module.path, module.build_id, start_unix_ns}, search_path);
  std::vector<SymbolChain> chains = file.look_up(offsets, aim == Knowledge::kLine);
  for (std::size_t i = 0; i < offsets.size(); ++i) {
    SymbolChain& chain = names[offsets[i]];
    drop_our_header(chains[i]);
    if (knowledge_in(chains[i]) > knowledge_in(chain)) chain = std::move(chains[i]);
  }
  return file.availability();
}

const Lack* lack_of(const Names& names, const ModuleRow& module, Availability availability) {
  const auto any = [&](Knowledge knowledge) {
    return std::ranges::any_of(
        names, [&](const auto& entry) { return knowledge_in(entry.second) == knowledge; });
  };
  if (any(Knowledge::kNothing) && availability != Availability::kFound) {
    return availability == Availability::kChanged ? &kChanged : &kMissing;
  }
  if (names.empty() || !is_users_code(module) || any(Knowledge::kLine)) return nullptr;
  if (any(Knowledge::kNothing) || any(Knowledge::kFunctionStart)) return &kStripped;
  const bool is_packaged = module.path.starts_with("/usr/lib") || module.path.starts_with("/lib");
  return is_packaged ? nullptr : &kNoLines;
}

std::string listed(const std::vector<std::string>& items, std::size_t most) {
  std::string text;
  for (std::size_t i = 0; i < std::min(items.size(), most); ++i) {
    text.append(i == 0 ? "" : i + 1 == items.size() ? " and " : ", ").append(items[i]);
  }
  if (items.size() > most) text += fmt::format(" and {} more", items.size() - most);
  return text;
}

// The program's own before the standard library's.
std::vector<std::string> untimed_functions(const profile::Tables& shared,
                                           std::map<Id, Names>& names) {
  std::set<Id> regions;
  for (const auto& region : shared.rows<profile::RegionRow>()) {
    const bool is_function = region.kind == profile::RegionKind::kFunction;
    if (is_function && region.name == profile::kUntimedFunction) regions.insert(region.id);
  }
  if (regions.empty()) return {};
  std::set<Id> frames;
  for (const auto& node : shared.rows<profile::NodeRow>()) {
    if (regions.contains(node.region)) frames.insert(node.frame);
  }
  std::set<std::string> distinct;
  for (const auto& frame : shared.rows<profile::FrameRow>()) {
    if (!frames.contains(frame.id)) continue;
    const SymbolChain& chain = names[frame.module][frame.offset];
    distinct.insert(chain.empty() ? fmt::format("{:#x}", frame.offset)
                                  : short_name(chain.back().function));
  }
  std::vector<std::string> functions(distinct.begin(), distinct.end());
  std::ranges::stable_partition(functions, [](const std::string& name) {
    return !name.starts_with("std::") && !name.starts_with("__");
  });
  return functions;
}

void replace_notices(profile::Tables& shared,
                     const std::map<const Lack*, std::vector<std::string>>& lacks,
                     const std::vector<std::string>& untimed) {
  std::vector<NoticeRow> notices = shared.rows<NoticeRow>();
  std::erase_if(notices, [](const NoticeRow& row) { return row.code.starts_with("names-"); });
  const auto add = [&](std::string_view code, std::string text) {
    notices.push_back({.code = std::string(code),
                       .text = std::move(text),
                       .ranks = shared.only_row<profile::RunRow>().ranks});
  };
  for (const auto& [lack, files] : lacks) {
    add(lack->code, fmt::format(fmt::runtime(lack->text), listed(files, 4)));
  }
  if (!untimed.empty()) {
    add("names-untimed",
        fmt::format("Short, frequent functions stopped being timed. Their visits are exact, and "
                    "their later time is with their callers: {}.",
                    listed(untimed, 12)));
  }
  shared.remove(NoticeRow::kTable);
  shared.add(notices);
}

}  // namespace

void add_missing_names(profile::Tables& shared, const std::vector<std::string>& search_path) {
  std::map<Id, Names> names = known_names(shared);
  std::vector<ModuleRow> modules = shared.rows<ModuleRow>();
  std::ranges::stable_sort(modules, {}, &ModuleRow::role);
  const std::uint64_t start_unix_ns = shared.only_row<profile::RunRow>().start_unix_ns;
  std::map<const Lack*, std::vector<std::string>> lacks;
  std::vector<SymbolRow> rows;
  for (const ModuleRow& module : modules) {
    Names& own = names[module.id];
    const Availability availability = improve(own, module, start_unix_ns, search_path);
    if (const Lack* lack = lack_of(own, module, availability)) {
      lacks[lack].emplace_back(base_name(module.path));
    }
    for (const auto& [offset, chain] : own) {
      for (std::uint32_t depth = 0; const symbols::Symbol& symbol : chain) {
        rows.push_back({module.id, offset, depth++, symbol.function, symbol.linkage_name,
                        symbol.file, symbol.line, symbol.function_line, symbol.is_openmp_body});
      }
    }
  }
  shared.remove(SymbolRow::kTable);
  shared.add(rows);
  replace_notices(shared, lacks, untimed_functions(shared, names));
}

}  // namespace waitscope::analysis
