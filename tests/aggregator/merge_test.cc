#include <boost/test/unit_test.hpp>
#include <thread>

#include "aggregator/merge/tree.h"
#include "tests/aggregator/random_profile.h"
#include "tests/aggregator/thread_transport.h"

namespace waitscope::test {
namespace {

struct Merged {
  std::optional<profile::Tables> shared;
  std::vector<profile::PackedRank> ranks;
  std::vector<std::string> heard;
};

Merged merge_on_threads(const std::vector<profile::Tables>& parts, int failing_rank = -1) {
  Merged merged{.heard = std::vector<std::string>(parts.size())};
  ThreadTransport::Wire wire;
  std::vector<std::jthread> ranks;
  ranks.reserve(parts.size());
  for (std::uint32_t rank = 0; rank < parts.size(); ++rank) {
    ranks.emplace_back([&, rank] {
      ThreadTransport transport(wire, rank, parts.size());
      merge::barrier(transport);
      transport.loses_messages = static_cast<int>(rank) == failing_rank;
      merge::gather_ranks(transport, pack(parts[rank]),
                          [&](const auto& piece) { merged.ranks.push_back(piece); });
      auto shared = merge::reduce(transport, parts[rank]);
      if (rank == 0) merged.shared = std::move(shared);
      transport.loses_messages = false;
      merged.heard[rank] = merge::broadcast(transport, "from " + std::to_string(rank));
    });
  }
  ranks.clear();
  return merged;
}

std::vector<profile::Tables> random_parts(std::size_t count) {
  std::mt19937_64 random(count);
  std::vector<profile::Tables> parts(count);
  for (profile::Tables& part : parts) part = random_tables(random);
  return parts;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(tree_merge)

BOOST_AUTO_TEST_CASE(the_tree_gives_what_merging_in_order_gives) {
  for (const std::size_t size : {1, 2, 3, 5, 8, 13, 33}) {
    const std::vector<profile::Tables> parts = random_parts(size);
    const Merged merged = merge_on_threads(parts);
    profile::Tables expected;
    BOOST_REQUIRE(merged.ranks.size() == size);
    for (std::uint32_t rank = 0; rank < size; ++rank) {
      expected.merge(parts[rank]);
      BOOST_CHECK(merged.ranks[rank] == (profile::PackedRank{rank, pack(parts[rank])}));
      BOOST_TEST(merged.heard[rank] == "from 0");
    }
    BOOST_CHECK(merged.shared == expected);
  }
}

BOOST_AUTO_TEST_CASE(a_lost_part_ends_in_no_profile_and_no_hang) {
  for (int failing_rank = 1; failing_rank < 7; ++failing_rank) {
    const Merged merged = merge_on_threads(random_parts(7), failing_rank);
    BOOST_TEST(!merged.shared.has_value());
    BOOST_TEST(merged.heard[6] == "from 0");
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace waitscope::test
