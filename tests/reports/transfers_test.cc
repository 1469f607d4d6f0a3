#include <bit>
#include <boost/test/unit_test.hpp>

#include "aggregator/profile/wait_rows.h"
#include "reports/analysis/analysis.h"
#include "tests/reports/profile_maker.h"

namespace waitscope::test {
namespace {

// The estimated waiting of a site that moves 16 MiB in 2 ms, 40 times, and in these times too.
double waiting_with(std::vector<std::pair<std::uint64_t, std::uint64_t>> calls_and_ms) {
  constexpr std::uint64_t kBytes = 16 << 20;
  constexpr std::uint32_t kSize = std::bit_width(kBytes);
  ProfileMaker maker;
  RankMaker rank;
  const Id node = maker.node(ProfileMaker::kRoot, profile::RegionKind::kMpiReceive, "MPI_Recv");
  calls_and_ms.emplace_back(40, 2);
  double total_s = 0;
  for (const auto& [calls, ms] : calls_and_ms) {
    const std::uint64_t ns = ms * 1'000'000;
    const std::uint32_t duration = std::bit_width(ns);
    rank.more.add<profile::SlowCallRow>(
        {{0, node, kSize, duration, calls, calls, calls * kBytes, calls * ns}});
    maker.more.add<profile::TransferRow>({{kSize, duration, calls, calls * kBytes, calls * ns}});
    total_s += 1e-9 * static_cast<double>(calls * ns);
  }
  rank.spend(0, ProfileMaker::kRoot, 1);
  rank.spend(0, node, total_s);
  maker.add(rank);
  return analysis::analyse(maker.finish()).time[analysis::TimeClass::kMpiWait];
}

BOOST_AUTO_TEST_CASE(only_one_slow_transfer_is_put_down_to_new_pages) {
  BOOST_TEST(waiting_with({{1, 8}}) == 0);
  BOOST_CHECK_SMALL(waiting_with({{3, 8}}) - 0.018, 1e-4);
  BOOST_CHECK_SMALL(waiting_with({{1, 8}, {1, 12}}) - 0.010, 1e-4);
  BOOST_CHECK_SMALL(waiting_with({{1, 100}}) - 0.098, 1e-4);
}

}  // namespace
}  // namespace waitscope::test
