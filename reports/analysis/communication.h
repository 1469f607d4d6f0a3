#pragma once

#include <string>
#include <vector>

#include "reports/analysis/figure.h"

namespace waitscope::analysis {

struct Traffic {
  std::uint32_t from = 0;
  std::uint32_t to = 0;
  std::uint64_t count = 0;
  std::uint64_t bytes = 0;
};

struct Communicator {
  std::string name;  // Its own, or one made from how it was created.
  std::string created_by;
  std::uint32_t size = 0;
  std::uint32_t first_rank = 0;
  bool is_inter = false;
  std::uint64_t collectives = 0;  // Calls, summed over the members, as are the rest.
  std::uint64_t collective_bytes_sent = 0;
  std::uint64_t collective_bytes_received = 0;
  std::uint64_t messages = 0;
  std::uint64_t bytes = 0;
};

struct Communication {
  // Point-to-point traffic, by sender and then receiver. Past kMostPairs only groups are kept.
  static constexpr std::size_t kMostPairs = 1 << 22;
  std::vector<Traffic> between_ranks;
  std::vector<Traffic> between_groups;
  bool has_all_pairs = true;
  std::uint64_t messages = 0;
  std::uint64_t bytes = 0;
  std::vector<Communicator> communicators;  // Busiest first.
};

}  // namespace waitscope::analysis
