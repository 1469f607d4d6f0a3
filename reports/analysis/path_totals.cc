#include "reports/analysis/path_totals.h"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "reports/analysis/ordering.h"

namespace waitscope::analysis {
namespace {

// The part of a path's self time in which the program's own code was running.
double running_s(const Path& path, double self_s, double wait_s) {
  const bool runs = path.time_class == TimeClass::kCompute && path.kind != PathKind::kRuntime &&
                    path.kind != PathKind::kOffProcessor;
  return runs ? std::max(self_s - wait_s, 0.0) : 0;
}

// A path repeats a function if one of its ancestors is a call of that function too.
bool repeats(const std::vector<Path>& paths, const Path& path) {
  for (Index above = path.parent; above != kNone; above = paths[above].parent) {
    if (paths[above].function == path.function) return true;
  }
  return false;
}

}  // namespace

std::vector<Call> hottest_functions(const Analysis& analysis, const Lane& lane) {
  if (!analysis.run.measured.samples) return {};
  std::map<Index, double> times;
  for (const PathCell& cell : lane.paths) {
    const Path& path = analysis.paths[cell.path];
    const double self_s = running_s(path, cell.self_s, cell.wait_s);
    if (self_s > 0 && path.function != kNone) times[path.function] += self_s;
  }
  std::vector<Call> functions;
  functions.reserve(times.size());
  for (const auto& [function, self_s] : times) functions.push_back({function, self_s});
  sort_largest_first(functions, &Call::time_s);
  return functions;
}

void PathTotals::add(std::uint32_t rank, const std::vector<Lane>& lanes) {
  spreads_.resize(analysis_.code.functions.size());
  rank_self_s_.resize(spreads_.size());
  std::vector<Index> functions;
  for (const Lane& lane : lanes) {
    for (const PathCell& cell : lane.paths) {
      Path& path = analysis_.paths[cell.path];
      path.visits += cell.visits;
      path.self_s += cell.self_s;
      path.wait_s += cell.wait_s;
      const double self_s = running_s(path, cell.self_s, cell.wait_s);
      if (self_s == 0 || path.function == kNone) continue;
      if (rank_self_s_[path.function] == 0) functions.push_back(path.function);
      rank_self_s_[path.function] += self_s;
    }
  }
  for (const Index function : functions) {
    spreads_[function].add(rank, std::exchange(rank_self_s_[function], 0));
  }
}

void PathTotals::finish() {
  std::vector<Path>& paths = analysis_.paths;
  for (std::size_t i = paths.size(); i-- > 0;) {
    paths[i].time_s += paths[i].self_s;
    if (i > 0) paths[paths[i].parent].time_s += paths[i].time_s;
  }
  if (!analysis_.run.measured.samples) return;
  add_functions();
  add_modules_and_lines();
}

void PathTotals::add_functions() {
  const std::vector<Path>& paths = analysis_.paths;
  Hotspots& hotspots = analysis_.hotspots;
  std::vector<Hotspot>& functions = hotspots.functions;
  functions.resize(analysis_.code.functions.size());
  spreads_.resize(functions.size());
  std::vector<double> below_s(paths.size());
  std::map<std::pair<Index, Index>, double> calls;
  for (std::size_t i = paths.size(); i-- > 0;) {
    const Path& path = paths[i];
    if (path.kind == PathKind::kOffProcessor) hotspots.off_processor_s += path.self_s;
    const double self_s = running_s(path, path.self_s, path.wait_s);
    (path.function == kNone ? hotspots.unplaced_s : functions[path.function].self_s) += self_s;
    below_s[i] += self_s;
    if (i > 0) below_s[path.parent] += below_s[i];
    if (path.function == kNone || below_s[i] == 0 || repeats(paths, path)) continue;
    functions[path.function].total_s += below_s[i];
    const Index caller = paths[path.parent].function;
    if (caller != kNone) calls[{caller, path.function}] += below_s[i];
  }
  hotspots.compute_s = below_s[0] + hotspots.off_processor_s;
  for (const auto& [pair, time_s] : calls) {
    functions[pair.first].callees.push_back({pair.second, time_s});
    functions[pair.second].callers.push_back({pair.first, time_s});
  }
  for (Index i = 0; i < functions.size(); ++i) {
    Hotspot& hotspot = functions[i];
    hotspot.function = i;
    hotspot.total_s = std::max(hotspot.total_s, hotspot.self_s);
    hotspot.self_by_rank = spreads_[i].over(analysis_.ranks.size());
    sort_largest_first(hotspot.callers, &Call::time_s);
    sort_largest_first(hotspot.callees, &Call::time_s);
  }
  std::erase_if(functions, [](const Hotspot& hotspot) { return hotspot.total_s == 0; });
  sort_largest_first(functions, &Hotspot::self_s);
}

void PathTotals::add_modules_and_lines() {
  Hotspots& hotspots = analysis_.hotspots;
  std::map<Index, double> modules;
  for (const Hotspot& hotspot : hotspots.functions) {
    if (hotspot.self_s > 0)
      modules[analysis_.code.functions[hotspot.function].module] += hotspot.self_s;
  }
  for (const auto& [module, self_s] : modules) hotspots.modules.push_back({module, self_s});
  sort_largest_first(hotspots.modules, &ModuleTime::self_s);

  std::map<std::tuple<Index, Index, std::uint32_t>, double> lines;
  for (const RankGroup& group : analysis_.groups) {
    for (const Lane& lane : group.lanes) {
      for (const LineCell& cell : lane.lines) {
        lines[{analysis_.paths[cell.path].function, cell.file, cell.line}] += cell.self_s;
      }
    }
  }
  for (const auto& [place, self_s] : lines) {
    hotspots.lines.push_back({std::make_from_tuple<Place>(place), self_s});
  }
  sort_largest_first(hotspots.lines, &LineTime::self_s);
}

}  // namespace waitscope::analysis
