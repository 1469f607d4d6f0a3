#include <fmt/core.h>

#include <boost/test/unit_test.hpp>

#include "aggregator/profile/profile_file.h"
#include "support/file.h"
#include "tests/harness/json.h"
#include "tests/harness/shell.h"

namespace waitscope::test {
namespace {

constexpr int kSites = 40;
constexpr int kVisitsOfReduction = kSites / 4 * 1000;

struct Simulation {
  explicit Simulation(int ranks)
      : path(scratch_directory() + "/profile.wsp"),
        costs(
            Json::parse(shell_or_throw(fmt::format("tests/end_to_end/scale/simulate_merge {} {} {}",
                                                   ranks, kSites, quoted(path)))
                            .out)) {}

  std::string path;
  Json costs;
};

}  // namespace

BOOST_AUTO_TEST_CASE(ten_times_the_ranks_take_no_more_memory_to_merge) {
  const Simulation small(200), large(2000);
  for (const char* step : {"gather_bytes", "reduce_bytes"}) {
    BOOST_TEST(large.costs[step].number() < 1.1 * small.costs[step].number(), step);
  }
  BOOST_TEST(large.costs["file_bytes"].number() > 10 * large.costs["gather_bytes"].number());
  BOOST_TEST(large.costs["largest_write"].number() <= profile::ProfileWriter::kPieceBytes);

  const Json report = export_json(large.path);
  BOOST_TEST(report["run"]["complete"].boolean());
  BOOST_TEST(report["regions"].where("name", "MPI_Allreduce").sum("visits") ==
             2000.0 * kVisitsOfReduction);
  const Json cause = report["findings"][0]["cause"];
  BOOST_TEST(cause["function"].text() == "kernel_0");
  BOOST_TEST(cause["ranks"].only().integer() == large.costs["slow_rank"].integer());
}

BOOST_AUTO_TEST_CASE(ranks_that_are_left_in_their_file_outlast_its_name) {
  const Simulation job(100);
  const std::string stored = read_file(job.path);
  const profile::Profile held = profile::read_profile(job.path);
  const profile::Profile left = profile::read_profile(job.path, stored.size() / 2);
  BOOST_TEST(!left.ranks.front().bytes.empty());
  BOOST_TEST(left.ranks.back().bytes.empty());

  profile::write_profile(job.path, left);
  BOOST_CHECK(read_file(job.path) == stored);
  write_file(job.path, "something else");
  for (std::size_t i = 0; i < held.ranks.size(); ++i) {
    BOOST_CHECK(left.ranks.at(i).tables() == held.ranks[i].tables());
  }
}

}  // namespace waitscope::test
