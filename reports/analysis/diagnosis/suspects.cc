#include "reports/analysis/diagnosis/suspects.h"

#include <algorithm>

#include "support/file.h"

namespace waitscope::analysis {

namespace {

// The maths library, and the stubs and the clock that have names in brackets.
bool is_routine(const Code& code, const Place& place) {
  if (place.function == kNone) return true;
  const Function& function = code.functions[place.function];
  const std::string_view module =
      function.module == kNone ? "" : base_name(code.modules[function.module].path);
  return module.starts_with("libm.") || module.starts_with("libm-") ||
         module.starts_with("libmvec") ||
         (function.name.starts_with('(') && function.name.ends_with(')') && function.file == kNone);
}

}  // namespace

Suspects::Suspects(const profile::Tables& shared, Catalog& catalog, const Code& code)
    : catalog_(catalog), code_(code), by_node_(catalog.nodes().size(), kNone) {
  for (const auto& row : shared.rows<profile::FrameRow>()) callers_[row.id] = row.caller;
  learn_roles();
}

Suspects::Role& Suspects::role(Index function) {
  if (function >= roles_.size()) roles_.resize(function + 1);
  return roles_[function];
}

std::size_t Suspects::depth_of_caller(Id frame) {
  const auto caller = callers_.find(frame);
  const bool has_caller = caller != callers_.end() && callers_.contains(caller->second);
  return has_caller ? catalog_.stack(caller->second).size() : 0;
}

void Suspects::learn_roles() {
  for (const auto& [frame, caller_frame] : callers_) {
    const std::vector<Place> stack = catalog_.stack(frame);
    const Index innermost_own = catalog_.user_place(frame).function;
    for (std::size_t i = 1; i < stack.size() && stack[i - 1].function != innermost_own; ++i) {
      const Index caller = stack[i - 1].function;
      if (caller == stack[i].function || caller == kNone || is_routine(code_, stack[i])) continue;
      role(caller).has_callees = true;
      Role& callee = role(stack[i].function);
      callee.has_several_callers |= callee.caller != kNone && callee.caller != caller;
      callee.caller = caller;
    }
  }
  for (const Node& node : catalog_.nodes()) {
    const bool is_parallel = node.kind == profile::RegionKind::kOmpParallel;
    if (!is_parallel && !profile::is_mpi(node.kind)) continue;
    const std::vector<Place> stack = catalog_.stack(node.frame);
    for (const Place& place : stack) {
      if (place.function == kNone) continue;
      const bool is_holder = is_parallel && place.function == stack.back().function;
      (is_holder ? role(place.function).holds_parallel_region : role(place.function).is_driver) =
          true;
    }
  }
}

Suspects::Verdict Suspects::judge(Id frame, bool is_in_parallel_region) {
  std::vector<Place> stack = catalog_.stack(frame);
  const Index innermost_own = catalog_.user_place(frame).function;
  while (stack.size() > 1 && stack.back().function != innermost_own) stack.pop_back();
  while (stack.size() > 1 && is_routine(code_, stack.back())) stack.pop_back();
  if (stack.empty() || std::ranges::count(stack, kNone, &Place::function) > 0) return {};

  const auto drives = [&](const Place& place) {
    const Role& its = role(place.function);
    return its.is_driver || (its.holds_parallel_region && !is_in_parallel_region) ||
           code_.function_name(place.function) == "main";
  };
  // Where the function that holds the machine code of the innermost place stands.
  const auto machine_depth = [&] {
    for (std::size_t steps = 0; steps < callers_.size(); ++steps) {
      const std::size_t depth = depth_of_caller(frame);
      if (depth < stack.size()) return depth;
      frame = callers_.at(frame);
    }
    return std::size_t{0};
  };

  const Role innermost = role(stack.back().function);
  const bool is_inlined = machine_depth() + 1 < stack.size();
  if (stack.size() > 1 && innermost.has_several_callers && !innermost.has_callees &&
      (is_inlined || !drives(stack[stack.size() - 2]))) {
    stack.pop_back();
  }
  std::size_t whole = machine_depth();
  while (whole + 1 < stack.size() &&
         (drives(stack[whole]) || stack[whole].function == stack[whole + 1].function)) {
    ++whole;
  }
  const Place part = stack[std::min(whole + 1, stack.size() - 1)];
  return {stack[whole], part, intern(stack[whole].function, part.function)};
}

Index Suspects::intern(Index whole_function, Index function) {
  if (const auto known = by_functions_.find({whole_function, function});
      known != by_functions_.end()) {
    return known->second;
  }
  const Index whole =
      function == whole_function ? suspects_.size() : intern(whole_function, whole_function);
  suspects_.push_back({.function = function, .whole = whole});
  return by_functions_[{whole_function, function}] = suspects_.size() - 1;
}

Index Suspects::of_sample(Index node, Id frame, double seconds) {
  const bool is_in_parallel_region = catalog_.nodes()[node].parallel != kNone;
  const auto [verdict, is_new] = verdicts_.try_emplace(frame + is_in_parallel_region);
  if (is_new) verdict->second = judge(frame, is_in_parallel_region);
  verdict->second.seconds += seconds;
  return verdict->second.suspect;
}

Index Suspects::of_node(Index node) {
  if (by_node_[node] == kNone) {
    by_node_[node] = suspects_.size();
    suspects_.push_back({.whole = by_node_[node], .node = node});
  }
  return by_node_[node];
}

Place Suspects::place(Index suspect) const {
  const bool is_whole = suspects_[suspect].whole == suspect;
  std::map<std::pair<Index, std::uint32_t>, double> lines;
  for (const auto& [frame, verdict] : verdicts_) {
    if ((is_whole ? suspects_[verdict.suspect].whole : verdict.suspect) != suspect) continue;
    const Place& place = is_whole ? verdict.whole : verdict.part;
    lines[{place.file, place.line}] += place.line == 0 ? 0 : verdict.seconds;
  }
  if (lines.empty()) return {suspects_[suspect].function};
  const auto [file, line] =
      std::ranges::max_element(lines, {}, [](const auto& entry) { return entry.second; })->first;
  return {suspects_[suspect].function, file, line};
}

Ranking Suspects::ranked(const Tally& tally) const {
  Tally wholes;
  for (const auto& [suspect, seconds] : tally) wholes[suspects_[suspect].whole] += seconds;
  return largest_first(wholes);
}

}  // namespace waitscope::analysis
