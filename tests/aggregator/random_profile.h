#pragma once

#include <random>

#include "aggregator/profile/profile.h"

namespace waitscope::test {

// Has every way of combining, and few distinct values, so that keys collide and ties are common.
struct MixedRow {
  std::uint32_t number_key;
  std::string text_key;
  std::uint64_t total;
  std::uint64_t least;
  std::string of_least;
  std::int32_t also_of_least;
  std::uint64_t most;
  std::uint32_t of_most;
  WAITSCOPE_TABLE(MixedRow, "mixed", KEY(number_key), KEY(text_key), SUM(total), LEAST(least),
                  FOLLOW(of_least), FOLLOW(also_of_least), MOST(most), FOLLOW(of_most));
};

struct LimitedRow {
  std::uint64_t key;
  std::uint64_t total;
  static constexpr std::uint64_t kRowLimit = 5;
  WAITSCOPE_TABLE(LimitedRow, "limited", KEY(key), SUM(total));
};

inline profile::Tables random_tables(std::mt19937_64& random) {
  const auto few = [&] { return static_cast<std::uint32_t>(random() % 3); };
  const auto text = [&] { return std::string(few(), "a\0\xff"[few()]); };
  std::vector<MixedRow> mixed(random() % 12);
  for (MixedRow& row : mixed) {
    row = {few(), text(), random(), few(), text(), static_cast<std::int32_t>(few()) - 1,
           few(), few()};
  }
  std::vector<LimitedRow> limited(random() % 8);
  for (LimitedRow& row : limited) row = {random() % 40, few()};
  profile::Tables tables;
  tables.add(mixed);
  tables.add(limited);
  return tables;
}

}  // namespace waitscope::test
