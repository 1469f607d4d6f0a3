#pragma once

#include <algorithm>

#include "aggregator/merge/transport.h"

// The binomial tree over a job's ranks, with rank 0 at its root.
namespace waitscope::merge {

constexpr std::uint32_t parent_of(std::uint32_t rank) { return rank & (rank - 1); }

// Calls visit(child, end) for each child, whose subtree holds the ranks from it up to `end`.
template <typename Visit>
void for_each_child(const Transport& transport, Visit visit) {
  const std::uint32_t rank = transport.rank;
  for (std::uint32_t step = 1; (rank & step) == 0 && rank + step < transport.size; step *= 2) {
    visit(rank + step, std::min(rank + 2 * step, transport.size));
  }
}

}  // namespace waitscope::merge
