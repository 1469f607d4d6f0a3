#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "aggregator/profile/tables.h"
#include "tests/harness/launch.h"

namespace waitscope::test {

// A run that ended well, with the tables of its first rank.
struct Recorded : Run {
  explicit Recorded(const Launch& how);

  std::string region_of(Id node) const;
  // The function or variable that holds the frame's address, and those of its callers.
  std::string name_of(Id frame) const;
  std::vector<std::string> stack_of(Id frame) const;
  bool measured(const std::string& topic) const;

  profile::Tables shared;
  profile::Tables own;
};

// The sum of value(row) over a table, so 0 leaves a row out.
template <typename Row, typename Value>
std::uint64_t sum(const profile::Tables& tables, Value value) {
  std::uint64_t total = 0;
  for (const Row& row : tables.rows<Row>()) total += value(row);
  return total;
}

}  // namespace waitscope::test
