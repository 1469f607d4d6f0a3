#include "reports/analysis/wait_graph.h"

#include <algorithm>

namespace waitscope::analysis {
namespace {

void release_all_that_can_move(std::vector<Waiter>& waiters) {
  std::vector<std::vector<Index>> awaited_by(waiters.size());
  std::vector<Index> moving;
  for (Index i = 0; i < waiters.size(); ++i) {
    for (const Index awaited : waiters[i].awaits) awaited_by[awaited].push_back(i);
    if (waiters[i].can_move) moving.push_back(i);
  }
  while (!moving.empty()) {
    const Index mover = moving.back();
    moving.pop_back();
    for (const Index released : awaited_by[mover]) {
      if (!waiters[released].can_move) moving.push_back(released);
      waiters[released].can_move = true;
    }
  }
}

}  // namespace

std::vector<Index> find_deadlock(std::vector<Waiter> waiters) {
  release_all_that_can_move(waiters);
  // A depth-first search that uses up each waiter's edges as it follows them.
  std::vector<bool> is_on_path(waiters.size());
  for (Index first = 0; first < waiters.size(); ++first) {
    if (waiters[first].can_move) continue;
    for (std::vector<Index> path = {first}; !path.empty();) {
      std::vector<Index>& awaits = waiters[path.back()].awaits;
      is_on_path[path.back()] = !awaits.empty();
      if (awaits.empty()) {
        path.pop_back();
      } else if (is_on_path[awaits.back()]) {
        return {std::ranges::find(path, awaits.back()), path.end()};
      } else {
        path.push_back(awaits.back());
        awaits.pop_back();
      }
    }
  }
  return {};
}

}  // namespace waitscope::analysis
