#include "reports/analysis/ordering.h"

#include <algorithm>
#include <numeric>

namespace waitscope::analysis {

std::vector<Index> largest_first(const std::vector<double>& keys) {
  std::vector<Index> order(keys.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order,
                           [&](Index left, Index right) { return keys[left] > keys[right]; });
  return order;
}

}  // namespace waitscope::analysis
