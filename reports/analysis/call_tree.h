#pragma once

#include <unordered_map>

#include "reports/analysis/analysis.h"
#include "reports/analysis/stacks.h"

namespace waitscope::analysis {

// Grows Analysis::paths.
class CallTree {
 public:
  // Deeper paths become siblings at this depth.
  static constexpr std::uint32_t kMostDepth = 400;

  CallTree(Analysis& analysis, Stacks& stacks);

  // Finds or adds the child that is like `wanted`.
  Index child(Index parent, Path wanted);

  // Follows those functions of `stack` that `enclosing`, the stack of the region at `path`, does
  // not hold already. The function of the resulting path is the stack's innermost.
  Index descend(Index path, const Stack& enclosing, const Stack& stack);

 private:
  bool is_same(const StackEntry& left, const StackEntry& right) const;
  bool is_held_by(Index path, const StackEntry& entry) const;
  std::size_t shared_entries(const Stack& enclosing, const Stack& stack) const;

  const Code& code_;
  std::vector<Path>& paths_;
  Stacks& stacks_;
  std::unordered_map<Id, Index> children_;
};

}  // namespace waitscope::analysis
