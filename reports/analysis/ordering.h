#pragma once

#include <functional>
#include <vector>

#include "reports/analysis/figure.h"

namespace waitscope::analysis {

// Positions by falling key; equal keys keep their order.
std::vector<Index> largest_first(const std::vector<double>& keys);

// One sort serves every kind of item, which keeps the build quick.
template <typename Item, typename Key>
void sort_largest_first(std::vector<Item>& items, Key key) {
  std::vector<double> keys;
  keys.reserve(items.size());
  for (const Item& item : items) keys.push_back(static_cast<double>(std::invoke(key, item)));
  std::vector<Item> sorted;
  sorted.reserve(items.size());
  for (const Index position : largest_first(keys)) sorted.push_back(std::move(items[position]));
  items = std::move(sorted);
}

}  // namespace waitscope::analysis
