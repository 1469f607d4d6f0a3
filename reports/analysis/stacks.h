#pragma once

#include <string_view>
#include <unordered_map>
#include <vector>

#include "aggregator/profile/tables.h"
#include "reports/analysis/code.h"

namespace waitscope::analysis {

struct StackEntry {
  Place place;
  bool is_inlined = false;
  bool is_openmp_body = false;
  bool is_system = false;  // In the C or C++ library, or inlined from a system header.
};

// The functions on a stack, outermost first, without those of MPI, OpenMP and the tool.
struct Stack {
  profile::StackStart start = profile::kCut;
  std::vector<StackEntry> entries;

  bool is_whole() const { return start == profile::kThreadBase || start == profile::kOpenMpBody; }
  // Drops the innermost entries that `is_noise` holds for, unless it holds for all.
  void trim(auto is_noise) {
    std::size_t size = entries.size();
    while (size > 0 && is_noise(entries[size - 1])) --size;
    if (size > 0) entries.resize(size);
  }
};

// Names a profile's frames, adding what they name to a Code.
class Stacks {
 public:
  Stacks(const profile::Tables& shared, Code& code);

  Stack at(Id frame);
  // A function that stands for something else in the call tree.
  Index placeholder(std::string_view name) { return function(kNone, name); }

 private:
  Index function(Index module, std::string_view full_name);
  Index file(const std::string& path);
  void add_symbol(const profile::SymbolRow& symbol);
  const std::vector<StackEntry>& entries_at(const profile::FrameRow& frame, Index module);
  Index find_module(Id id) const;
  profile::ModuleRole role_of(Index module) const;

  Code& code_;
  std::unordered_map<Id, profile::FrameRow> frames_;
  std::unordered_map<Id, Index> modules_;
  std::unordered_map<Id, Index> functions_;
  std::unordered_map<Id, Index> files_;
  std::unordered_map<Id, std::vector<StackEntry>> addresses_;  // Innermost first.
};

}  // namespace waitscope::analysis
