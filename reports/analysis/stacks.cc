#include "reports/analysis/stacks.h"

#include <fmt/core.h>

#include <algorithm>

#include "reports/analysis/names.h"
#include "support/file.h"

namespace waitscope::analysis {
namespace {

using profile::ModuleRole;

// More than the library ever records, so only a damaged profile meets them.
constexpr std::size_t kMostFrames = 300;
constexpr std::size_t kMostInlined = 64;

bool is_runtime(ModuleRole role) {
  return role == ModuleRole::kMpi || role == ModuleRole::kOpenMp || role == ModuleRole::kTool;
}

bool is_system(ModuleRole role) {
  return role == ModuleRole::kSystem || role == ModuleRole::kLanguage;
}

bool is_system_header(std::string_view path) {
  return std::ranges::any_of(
      std::initializer_list<std::string_view>{"/usr/include/", "/include/c++/", "/lib/gcc/",
                                              "/lib/clang/"},
      [&](std::string_view part) { return path.find(part) != std::string_view::npos; });
}

}  // namespace

Stacks::Stacks(const profile::Tables& shared, Code& code) : code_(code) {
  for (const profile::ModuleRow& row : shared.rows<profile::ModuleRow>()) {
    modules_.emplace(row.id, code_.modules.size());
    code_.modules.push_back({plain_text(row.path), plain_text(row.build_id),
                             row.role > ModuleRole::kTool ? ModuleRole::kLibrary : row.role});
  }
  for (const profile::FrameRow& row : shared.rows<profile::FrameRow>())
    frames_.emplace(row.id, row);
  for (const profile::SymbolRow& row : shared.rows<profile::SymbolRow>()) add_symbol(row);
}

Stack Stacks::at(Id frame) {
  Stack stack;
  for (std::size_t count = 0; count < kMostFrames && frame > profile::kSiteOnly; ++count) {
    const auto found = frames_.find(frame);
    if (found == frames_.end()) break;
    const Index module = find_module(found->second.module);
    if (!is_runtime(role_of(module))) {
      const std::vector<StackEntry>& entries = entries_at(found->second, module);
      stack.entries.insert(stack.entries.end(), entries.begin(), entries.end());
    }
    frame = found->second.caller;
  }
  if (frame <= profile::kSiteOnly) stack.start = profile::StackStart{frame};
  std::ranges::reverse(stack.entries);
  return stack;
}

Index Stacks::function(Index module, std::string_view full_name) {
  const auto [known, is_new] =
      functions_.try_emplace(combine(id_of(full_name), module), code_.functions.size());
  if (is_new) {
    std::string plain = plain_text(full_name);
    code_.functions.push_back(
        {.name = short_name(plain), .full_name = std::move(plain), .module = module});
  }
  return known->second;
}

Index Stacks::file(const std::string& path) {
  if (path.empty()) return kNone;
  const auto [known, is_new] = files_.try_emplace(id_of(path), code_.files.size());
  if (is_new) code_.files.push_back(plain_text(path));
  return known->second;
}

void Stacks::add_symbol(const profile::SymbolRow& symbol) {
  std::vector<StackEntry>& entries = addresses_[combine(symbol.module, symbol.offset)];
  if (entries.size() == kMostInlined) return;
  if (!entries.empty()) entries.back().is_inlined = true;
  const Index module = find_module(symbol.module);
  Place place{kNone, file(symbol.file), symbol.line};
  if (!symbol.function.empty()) {
    place.function = function(module, symbol.function);
    Function& named = code_.functions[place.function];
    if (named.file == kNone) named.file = place.file;
    if (!symbol.is_openmp_body && named.line == 0) {
      named.line = symbol.function_line;
      named.linkage_name = plain_text(symbol.linkage_name);
    }
  }
  entries.push_back({.place = place,
                     .is_openmp_body = symbol.is_openmp_body,
                     .is_system = is_system(role_of(module)) || is_system_header(symbol.file)});
}

const std::vector<StackEntry>& Stacks::entries_at(const profile::FrameRow& frame, Index module) {
  std::vector<StackEntry>& entries = addresses_[combine(frame.module, frame.offset)];
  // Only an imported trace has symbols in no module, and its sites have a line but no function.
  if (module == kNone && !entries.empty()) return entries;
  if (entries.empty()) entries.push_back({.is_system = is_system(role_of(module))});
  for (StackEntry& entry : entries) {
    if (entry.place.function != kNone) continue;
    entry.place.function = function(
        module, module == kNone
                    ? "[generated code]"
                    : fmt::format("{}+{:#x}", base_name(code_.modules[module].path), frame.offset));
  }
  return entries;
}

Index Stacks::find_module(Id id) const {
  const auto found = modules_.find(id);
  return found == modules_.end() ? kNone : found->second;
}

ModuleRole Stacks::role_of(Index module) const {
  return module == kNone ? ModuleRole::kLibrary : code_.modules[module].role;
}

}  // namespace waitscope::analysis
