#include "reports/html/shown_paths.h"

#include <algorithm>
#include <map>
#include <numeric>

namespace waitscope::html {
namespace {

using analysis::Index;

std::vector<std::size_t> count_cells(const analysis::Analysis& analysis) {
  std::vector<std::size_t> cells(analysis.paths.size());
  for (const auto& group : analysis.groups) {
    for (const auto& lane : group.lanes) {
      for (const auto& cell : lane.paths) ++cells[cell.path];
      for (const auto& cell : lane.lines) ++cells[cell.path];
    }
  }
  return cells;
}

std::vector<bool> largest_within(const analysis::Analysis& analysis, const PathBudget& budget) {
  const std::vector<std::size_t> cells = count_cells(analysis);
  std::vector<Index> order(analysis.paths.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](Index a, Index b) {
    return analysis.paths[a].time_s > analysis.paths[b].time_s;
  });
  order.resize(std::min(order.size(), budget.paths));

  std::vector<bool> fits(analysis.paths.size());
  std::size_t spent = 0;
  for (const Index path : order) {
    if ((spent += cells[path]) > budget.cells) break;
    fits[path] = true;
  }
  return fits;
}

}  // namespace

ShownPaths choose_paths(const analysis::Analysis& analysis, const PathBudget& budget) {
  const std::vector<bool> fits = largest_within(analysis, budget);
  ShownPaths shown;
  std::map<std::pair<Index, analysis::TimeClass>, Index> pools;
  for (Index index = 0; index < analysis.paths.size(); ++index) {
    const analysis::Path& path = analysis.paths[index];
    const auto next = static_cast<Index>(shown.paths.size());
    Index parent = index == 0 ? analysis::kNone : shown.position[path.parent];
    const bool is_under_pool = index != 0 && shown.paths[parent].is_pool;
    if (index == 0 || (fits[index] && !is_under_pool)) {
      shown.paths.push_back({parent, index, false});
      shown.position.push_back(next);
      continue;
    }
    if (is_under_pool) parent = shown.paths[parent].parent;
    const auto [pool, is_new] = pools.try_emplace({parent, path.time_class}, next);
    if (is_new) shown.paths.push_back({parent, index, true});
    shown.position.push_back(pool->second);
    shown.pooled_up_to_s = std::max(shown.pooled_up_to_s, path.time_s);
  }
  return shown;
}

}  // namespace waitscope::html
