#pragma once

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "reports/analysis/figure.h"

namespace waitscope::analysis {

// Seconds by suspect, rank, node or region.
using Tally = std::map<Index, double>;
using Ranking = std::vector<std::pair<Index, double>>;

double sum_of(const auto& entries) {
  double sum = 0;
  for (const auto& entry : entries) sum += entry.second;
  return sum;
}

inline double value_at(const Tally& tally, Index key) {
  const auto entry = tally.find(key);
  return entry == tally.end() ? 0 : entry->second;
}

Ranking largest_first(const auto& entries, std::size_t most = kNone) {
  Ranking ranking(entries.begin(), entries.end());
  const auto end = ranking.begin() + std::min(most, ranking.size());
  std::partial_sort(ranking.begin(), end, ranking.end(), [](const auto& one, const auto& other) {
    return one.second != other.second ? one.second > other.second : one.first < other.first;
  });
  ranking.erase(end, ranking.end());
  return ranking;
}

}  // namespace waitscope::analysis
