#include "reports/analysis/call_tree.h"

namespace waitscope::analysis {

CallTree::CallTree(Analysis& analysis, Stacks& stacks)
    : code_(analysis.code), paths_(analysis.paths), stacks_(stacks) {
  paths_.emplace_back();
}

Index CallTree::child(Index parent, Path wanted) {
  if (paths_[parent].depth == kMostDepth) parent = paths_[parent].parent;
  // A function is one path whether it was sampled, instrumented or both.
  const Index region = wanted.kind == PathKind::kFunction ? kNone : wanted.region;
  const Id key = combine(
      combine(combine(parent, static_cast<std::uint64_t>(wanted.kind)), wanted.function), region);
  const auto [known, is_new] = children_.try_emplace(key, paths_.size());
  if (is_new) {
    wanted.parent = parent;
    wanted.depth = paths_[parent].depth + 1;
    paths_.push_back(wanted);
  } else if (wanted.region != kNone) {
    paths_[known->second].region = wanted.region;
  }
  return known->second;
}

Index CallTree::descend(Index path, const Stack& enclosing, const Stack& stack) {
  if (stack.entries.empty() || stack.entries.back().place.function == kNone) return path;
  const auto enter = [&](Index function) {
    path = child(path, {.kind = PathKind::kFunction, .function = function});
  };
  const std::size_t shared = shared_entries(enclosing, stack);
  if (shared == 0 && stack.start == profile::kCut) enter(stacks_.placeholder("[cut stack]"));
  for (std::size_t i = shared; i < stack.entries.size(); ++i) {
    const StackEntry& entry = stack.entries[i];
    if (!entry.is_openmp_body || !is_held_by(path, entry)) enter(entry.place.function);
  }
  // The function that began a region may have returned since.
  if (!is_held_by(path, stack.entries.back())) enter(stack.entries.back().place.function);
  return path;
}

// An outlined body has its holder's name, but perhaps not its parameters.
bool CallTree::is_same(const StackEntry& left, const StackEntry& right) const {
  return left.place.function == right.place.function ||
         ((left.is_openmp_body || right.is_openmp_body) &&
          code_.function_name(left.place.function) == code_.function_name(right.place.function));
}

bool CallTree::is_held_by(Index path, const StackEntry& entry) const {
  return is_same({.place = {paths_[path].function}}, entry);
}

// Stacks that begin at different places are lined up where the outermost function of the one
// last appears in the other.
std::size_t CallTree::shared_entries(const Stack& enclosing, const Stack& stack) const {
  const std::vector<StackEntry>& outer = enclosing.entries;
  const std::vector<StackEntry>& inner = stack.entries;
  if (outer.empty()) return 0;
  const auto find_last = [&](const std::vector<StackEntry>& entries, const StackEntry& wanted) {
    std::size_t end = entries.size();
    while (end > 0 && !is_same(entries[end - 1], wanted)) --end;
    return end;
  };
  std::size_t in_outer = 0;
  std::size_t in_inner = 0;
  if (!stack.is_whole() || stack.start != enclosing.start) {
    in_outer = stack.is_whole() ? 0 : find_last(outer, inner.front());
    in_inner = in_outer != 0 ? 1 : find_last(inner, outer.front());
    if (in_inner == 0) return 0;
    if (in_outer == 0) in_outer = 1;
  }
  while (in_outer < outer.size() && in_inner < inner.size() &&
         is_same(outer[in_outer], inner[in_inner])) {
    ++in_outer;
    ++in_inner;
  }
  return in_inner;
}

}  // namespace waitscope::analysis
