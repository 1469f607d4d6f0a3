#include <boost/test/unit_test.hpp>
#include <random>

#include "tests/end_to_end/endings/programs.h"

namespace waitscope::test {

BOOST_AUTO_TEST_CASE(a_kill_at_any_moment_leaves_a_report_or_the_truth) {
  std::mt19937 random(7);
  int whole = 0, partial = 0;
  for (int round = 0; round < 200; ++round) {
    const bool in_merge = round % 2 == 0;
    const double delay_s = std::uniform_real_distribution(0.0, in_merge ? 0.008 : 0.15)(random);
    const std::string how =
        fmt::format("{} 0.05 0 {}", in_merge ? "killed-in-merge" : "killed-any-time", delay_s);
    const Run run =
        launch({.command = ending(how), .ranks = 2, .environment = "WAITSCOPE_SNAPSHOT=0.01"});
    BOOST_REQUIRE_MESSAGE(run.status != 124, how << " hung");
    const Outcome report = shell("waitscope export --format json run", run.start_directory);
    if (report.status == 0) {
      ++(Json::parse(report.out)["run"]["complete"].boolean() ? whole : partial);
    } else {
      BOOST_TEST(shell("find . -name '*.wsp'", run.start_directory).out == "", how << report.err);
      BOOST_TEST(!contains(run.out, "worked"), how << " died after its first snapshot was due");
      BOOST_TEST(
          (contains(report.err, "died before its first") || contains(report.err, "No such file")),
          how << report.err);
    }
  }
  BOOST_TEST(partial > 0);
  BOOST_TEST_MESSAGE(whole << " whole and " << partial << " partial reports");
}

BOOST_AUTO_TEST_CASE(ordinary_runs_end_as_they_would_have) {
  std::mt19937 random(8);
  const std::vector<std::string> ways = {"alone", "children", "sigchld", "busy-thread"};
  const std::vector<std::string> settings = {"", "WAITSCOPE_SNAPSHOT=0.002",
                                             "WAITSCOPE_SAMPLING=10000", "WAITSCOPE_PROBES=all",
                                             "WAITSCOPE_MEMORY=1M"};
  for (int round = 0; round < 200; ++round) {
    const std::string& way = ways[random() % ways.size()];
    const int ranks = static_cast<int>(random() % 4);
    const Launch how{
        .command = ranks == 0 ? family(way) : ending(round % 2 == 0 ? "well" : "atexit"),
        .ranks = ranks,
        .environment = settings[random() % settings.size()]};
    const Run run = launch_or_throw(how);
    BOOST_TEST_CONTEXT(command_line(how)) {
      BOOST_TEST((ranks == 0 ? run.out.ends_with(way + "\n") : run.out.starts_with("worked")),
                 run.out);
      BOOST_TEST(count_of(run.out, "\n") == (ranks == 0 && way == "children" ? 2 : 1), run.out);
      BOOST_TEST(listing(run.directory) == kFinishedListing);
    }
  }
}

}  // namespace waitscope::test
