#include <boost/test/unit_test.hpp>

#include "aggregator/profile/profile_file.h"
#include "reports/export/formats.h"
#include "reports/export/json.h"
#include "reports/text/report.h"
#include "reports/text/summary.h"
#include "support/file.h"
#include "tests/harness/json.h"
#include "tests/harness/shell.h"
#include "tests/reports/profile_maker.h"
#include "tests/reports/synthetic_job.h"

namespace waitscope::test {
namespace {

using enum profile::RegionKind;

std::string run_directory(const profile::Profile& profile) {
  std::string directory = scratch_directory();
  profile::write_profile(directory + "/profile.wsp", profile);
  return directory;
}

// Every output of a profile must be well formed and safe on a terminal.
void check_outputs(const profile::Profile& profile) {
  const analysis::Analysis run = analysis::analyse(profile);
  const std::string summary = text::summary(run, "Report: here", false);
  BOOST_TEST(count_of(summary, "\n") <= 15);
  BOOST_TEST(
      !contains(summary + text::report(run) + exports::csv(run) + exports::folded(run), "\x1b"));
  BOOST_TEST(
      Json::parse(exports::json_text(run, exports::JsonDetail::kWhole))["format"].integer() == 1);
  BOOST_TEST(Json::parse(exports::perfetto(run)).has("traceEvents"));
  BOOST_TEST(exports::cubex(run).size() % 512 == 0U);
  BOOST_TEST(exports::pprof(run).starts_with("\x1f\x8b"));
  exports::tau(run, [](const std::string&, const std::string& text) {
    BOOST_TEST(text.ends_with("0 aggregates\n"));
  });
}

// Overwrites a few numbers with others of their column, or with extremes.
profile::Tables damaged(const profile::Tables& tables, Id& random) {
  const auto below = [&](std::size_t end) { return (random = combine(random, 1)) % end; };
  std::vector<profile::Table> all = tables.all();
  for (int i = 0; i < 6; ++i) {
    profile::Table& table = all[below(all.size())];
    std::vector<std::uint64_t>& numbers = table.columns[below(table.columns.size())].numbers;
    if (numbers.empty()) continue;
    const std::uint64_t choices[] = {0, below(64), ~0ULL, random, numbers[below(numbers.size())]};
    numbers[below(numbers.size())] = choices[below(5)];
  }
  return profile::Tables(all);
}

BOOST_AUTO_TEST_CASE(a_damaged_profile_gives_an_error_or_a_sane_report) {
  const profile::Profile whole = synthetic_job({2, 4, 2});
  int reported = 0;
  for (Id seed = 0; seed < 100; ++seed) {
    Id random = seed;
    profile::Profile profile = whole;
    profile.shared = damaged(whole.shared, random);
    profile.ranks[0].bytes = pack(damaged(whole.ranks[0].tables(), random));
    try {
      check_outputs(profile);
      ++reported;
    } catch (const profile::FormatError& error) {
      BOOST_TEST(*error.what() != '\0');
    }
  }
  BOOST_TEST(reported > 30);
}

BOOST_AUTO_TEST_CASE(very_deep_paths_keep_their_time) {
  ProfileMaker maker;
  RankMaker rank;
  Id node = ProfileMaker::kRoot;
  for (int depth = 0; depth < 100'000; ++depth)
    rank.spend(0, node = maker.node(node, kUser, "deep"), 1e-3);
  maker.add(rank);
  const profile::Profile profile = maker.finish();
  check_outputs(profile);
  BOOST_CHECK_CLOSE(analysis::analyse(profile).paths[0].time_s, 100.0, 1e-6);
}

BOOST_AUTO_TEST_CASE(names_stay_text) {
  const std::string name = "=cmd,\"<script>\";\xe6\xb5\x81" + std::string(10'000, 'x');
  ProfileMaker maker;
  RankMaker rank;
  rank.spend(0, maker.node(ProfileMaker::kRoot, kUser, name, maker.stack({{"\x1b[2J\xff"}})), 1);
  maker.add(rank);
  const profile::Profile profile = maker.finish();
  check_outputs(profile);
  const analysis::Analysis run = analysis::analyse(profile);
  BOOST_TEST(contains(exports::csv(run), "\"'=cmd,\"\"<script>\"\";"));
  BOOST_TEST(contains(exports::cubex(run), "&quot;&lt;script&gt;"));
  BOOST_TEST(count_of(exports::folded(run), ";") == 2);
  BOOST_TEST(export_json(run_directory(profile))["regions"].where("name", name).size() == 1U);
}

BOOST_AUTO_TEST_CASE(what_was_not_measured_is_null) {
  ProfileMaker maker;
  maker.measured = {};
  RankMaker rank;
  rank.spend(0, ProfileMaker::kRoot, 1);
  maker.add(rank);
  const Json json = export_json(run_directory(maker.finish()));
  for (const char* key : {"mpi_wait_s", "omp_serial_s", "lock_s", "io_s"})
    BOOST_TEST(json["time"][key].is_null());
  for (const char* key : {"hotspots", "messages", "counters", "io", "locks"})
    BOOST_TEST(json[key].is_null());
}

BOOST_AUTO_TEST_CASE(exports_agree_with_the_json) {
  const std::string directory = run_directory(synthetic_job({3, 8, 2}));
  const double total_s = export_json(directory)["regions"].sum("self_s");
  const auto number = [&](const std::string& command) {
    return std::stod(shell_or_throw(command, directory).out);
  };
  BOOST_CHECK_CLOSE(
      number("waitscope export . --format folded | awk '{s += $NF} END {print s / 1e6}'"), total_s,
      0.01);
  BOOST_CHECK_CLOSE(
      number(
          "waitscope export . --format CSV | awk -F, '$1 != \"SAMPLED\" {s += $8} END {print s}'"),
      total_s, 0.01);
  BOOST_CHECK_CLOSE(number("waitscope export . --format tau -o t && cat t/* | awk '/^\"/ && !/=>/ "
                           "{s += $(NF-3)} END {print s / 1e6}'"),
                    total_s, 0.01);
  BOOST_CHECK_CLOSE(number("waitscope export . --format cubex | tar -xO 1.data | od -An -v -j10 "
                           "-w8 -tf8 | awk '{s += $1} END {print s}'"),
                    total_s, 0.01);
  BOOST_TEST(contains(shell_or_throw("waitscope export . --format pprof | gzip -d", directory).out,
                      "kernel_0"));
}

BOOST_AUTO_TEST_CASE(score_generates_and_previews_a_filter) {
  ProfileMaker maker;
  RankMaker rank;
  rank.spend(0, maker.node(ProfileMaker::kRoot, kUser, "tiny [a] one"), 0.1, 1'000'000);
  rank.spend(0, maker.node(ProfileMaker::kRoot, kUser, "large"), 5, 100'000);
  maker.add(rank);
  const std::string directory = run_directory(maker.finish());
  shell_or_throw("waitscope score . -g", directory);
  const std::string table =
      shell_or_throw("waitscope score . -r -s visits -f *.filter | tr -s ' '", directory).out;
  BOOST_TEST(contains(table, "event trace: 2.4 MB"), table);
  BOOST_TEST(contains(table, "+ FLT 24,000,000 1,000,000 0.10"), table);
  BOOST_TEST(table.find("+ USR 24,000,000") < table.find("- USR 2,400,000"), table);
  BOOST_TEST(shell("waitscope score . -g", directory).status == 2);
}

BOOST_AUTO_TEST_CASE(finish_goes_on_after_a_file_fails) {
  const std::string directory = run_directory(synthetic_job({}));
  const std::string finish =
      "waitscope finish profile.wsp --shutdown-ns=2000000 --directory=. --shown-as=run";
  const Outcome outcome = shell_or_throw("mkdir report.txt && " + finish, directory);
  BOOST_TEST(contains(outcome.err, "Cannot write report.txt"));
  BOOST_TEST(outcome.err.ends_with("Report: run/report.html\n"));
  BOOST_TEST(contains(read_file(directory + "/report.html"), "<html"));
  BOOST_CHECK_CLOSE(export_json(directory)["run"]["shutdown_s"].number(), 0.002, 1e-6);
  BOOST_TEST(shell_or_throw("WAITSCOPE_LOG=error " + finish, directory).err.empty());
}

BOOST_AUTO_TEST_CASE(a_missing_cut_or_foreign_profile_is_a_clear_error) {
  const std::string directory = run_directory(synthetic_job({}));
  shell_or_throw("head -c 500 profile.wsp > cut.wsp; seq 1000 > foreign.wsp", directory);
  for (const std::string name : {"missing.wsp", "cut.wsp", "foreign.wsp"}) {
    const Outcome outcome = shell("waitscope report " + name, directory);
    BOOST_TEST((outcome.status == 2 && outcome.out.empty() && contains(outcome.err, name)),
               outcome.err);
  }
}

}  // namespace
}  // namespace waitscope::test
