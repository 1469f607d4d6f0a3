#include <algorithm>
#include <boost/test/unit_test.hpp>

#include "aggregator/merge/load_run.h"
#include "aggregator/profile/counter_rows.h"
#include "aggregator/profile/mpi_t_rows.h"
#include "aggregator/profile/profile_file.h"
#include "aggregator/profile/rank_rows.h"
#include "support/file.h"
#include "support/words.h"
#include "tests/harness/json.h"
#include "tests/harness/launch.h"

namespace waitscope::test {
namespace {

// A line of planted/cases.txt.
struct Case {
  std::string program;
  int ranks = 0;
  int threads = 0;
  std::string kind;
  std::string cause;
};

std::vector<Case> read_cases() {
  std::vector<Case> cases;
  for (const std::string& line :
       split(read_file(project_file("tests/programs/planted/cases.txt")), "\n")) {
    if (line.starts_with('#')) continue;
    const std::vector<std::string> words = split(line, " ");
    cases.push_back(
        {words.at(0), std::stoi(words.at(1)), std::stoi(words.at(2)), words.at(4), words.at(5)});
  }
  return cases;
}

std::string run_planted(const std::string& program, int ranks, int threads,
                        const std::string& arguments = "") {
  const std::string binary =
      build({.source = "planted/" + program + ".c", .mpi = ranks > 0, .openmp = threads > 1});
  // A waiting thread that yields gives its core to any other process, and then wakes late.
  const char* environment = ranks > 0 ? "" : "KMP_USE_YIELD=0";
  return launch_or_throw({.command = binary + " " + arguments,
                          .ranks = ranks,
                          .threads = threads,
                          .environment = environment})
      .directory;
}

bool matches(const Json& finding, const Case& planted) {
  const Json function = finding["cause"]["function"];
  return finding["kind"].text() == planted.kind &&
         (function.is_null() ? "-" : function.text()) == planted.cause;
}

// A run that another process disturbs has waits that nobody planted, so it is repeated.
void check_findings(const Case& planted, const std::string& arguments, auto are_right) {
  std::string seen;
  bool passed = false;
  for (int attempt = 0; attempt < 3 && !passed; ++attempt) {
    const Json findings = export_json(
        run_planted(planted.program, planted.ranks, planted.threads, arguments))["findings"];
    passed = are_right(findings.items());
    seen = findings.dump();
  }
  BOOST_TEST(passed, planted.program << " " << arguments << ": " << seen);
}

Json printed_json(const std::string& arguments) {
  return Json::parse(shell_or_throw("waitscope " + arguments + " --json").out);
}

BOOST_AUTO_TEST_CASE(each_planted_fault_is_named) {
  const std::vector<Case> cases = read_cases();
  BOOST_REQUIRE(cases.size() >= 15);
  for (const Case& planted : cases) {
    check_findings(planted, "", [&](std::vector<Json> findings) {
      // Four threads on two cores do share them, the more so beside other processes.
      std::erase_if(findings, [&](const Json& finding) {
        return planted.ranks * planted.threads > 2 && finding["kind"].text() == "placement";
      });
      // Which of two faults costs more depends on the machine's other work.
      const auto faults = std::ranges::count(cases, planted.program, &Case::program);
      return std::any_of(findings.begin(),
                         findings.begin() + std::min(faults, std::ssize(findings)),
                         [&](const Json& finding) { return matches(finding, planted); });
    });
  }
}

BOOST_AUTO_TEST_CASE(healthy_twins_get_no_finding) {
  for (const Case& twin :
       {Case{"moving_imbalance", 2, 1}, Case{"halo", 2, 1}, Case{"late_sender", 2, 1},
        Case{"serial", 0, 2}, Case{"loop_imbalance", 0, 2}}) {
    check_findings(twin, "fixed",
                   [](const std::vector<Json>& findings) { return findings.empty(); });
  }
}

BOOST_AUTO_TEST_CASE(late_ranks_are_named_when_they_take_turns) {
  const Json json = export_json(run_planted("moving_imbalance", 2, 1));
  const Json site = json["wait_sites"][0];
  BOOST_TEST(site["site"]["name"].text() == "MPI_Allreduce");
  BOOST_TEST(site["late"].where("rank", 0).only()["share"].number() > 0.25);
  BOOST_TEST(site["late"].where("rank", 1).only()["share"].number() > 0.25);
  BOOST_TEST(json["time"]["mpi_wait_s"].number() > json["time"]["mpi_transfer_s"].number());
}

// Packaged MPICH has no queue variables and test machines no hardware counters, so such figures are
// added to a real profile.
BOOST_AUTO_TEST_CASE(long_queues_and_low_ipc_are_findings) {
  profile::Profile run = merge::load_run(run_planted("small_messages", 1, 1));
  run.shared.add<profile::MpiTValueRow>({{.name = "queue",
                                          .meaning = profile::MpiTMeaning::kUnexpectedQueue,
                                          .total = 5000,
                                          .most = 5000,
                                          .ranks = 1}});
  profile::Tables own = run.ranks[0].tables();
  for (const auto& measure : own.rows<profile::MeasureRow>()) {
    own.add<profile::CounterRow>({{0, measure.node, id_of("PAPI_TOT_INS"), 1000},
                                  {0, measure.node, id_of("PAPI_TOT_CYC"), 5000}});
  }
  run.ranks[0].bytes = profile::pack(own);
  const std::string path = scratch_directory() + "/profile.wsp";
  profile::write_profile(path, run);

  const Json findings = export_json(path)["findings"];
  BOOST_TEST(findings.where("kind", "mpi-queue").only()["cause"]["ranks"].only().integer() == 0);
  BOOST_TEST(findings.where("kind", "low-ipc").only()["cause"]["function"].text() == "flux");
}

BOOST_AUTO_TEST_CASE(diff_matches_sites_across_moved_lines_and_is_a_gate) {
  const std::string slow = run_planted("serial", 0, 2);
  const std::string place = scratch_directory();
  shell_or_throw("(echo; echo; cat " + quoted(project_file("tests/programs/planted/serial.c")) +
                     ") > moved.c && clang-19 -O2 -g -fopenmp moved.c -o moved -I$(dirname " +
                     quoted(project_file("tests/programs/planted/planted.h")) + ")",
                 place);
  const std::string fast =
      launch_or_throw({.command = place + "/moved fixed", .threads = 2}).directory;

  const Json diff = printed_json("diff " + slow + " " + fast);
  const double change = diff["wall_change"].number();
  BOOST_TEST(1 + change == export_json(fast)["run"]["wall_s"].number() /
                               export_json(slow)["run"]["wall_s"].number(),
             boost::test_tools::tolerance(1e-3));
  const Json idle = diff["classes"].where("key", "omp_serial_s").only();
  BOOST_TEST(idle["after_s"].number() < idle["before_s"].number() / 2);
  BOOST_TEST(diff["findings"].where("kind", "omp-serial").only()["after_s"].number() == 0);
  const Json regions = diff["regions"].where("name", "omp parallel").only();
  BOOST_TEST(regions["before_visits"].integer() == 32);
  BOOST_TEST(regions["after_visits"].integer() == 64);

  const auto gate = [&](double percent) {
    return shell("waitscope diff --fail-above=" + std::to_string(percent) + " " + slow + " " + fast)
        .status;
  };
  BOOST_TEST(gate(100 * change + 1) == 0);
  BOOST_TEST(gate(100 * change - 1) == 1);
  shell_or_throw("waitscope diff --html diff.html " + slow + " " + fast, place);
  BOOST_TEST(contains(read_file(place + "/diff.html"), "smooth"));
}

BOOST_AUTO_TEST_CASE(scaling_names_what_does_not_scale_and_refuses_unlike_runs) {
  const std::string binary = build({.source = "planted/triangular_loop.c", .openmp = true});
  const std::string one = launch_or_throw({.command = binary, .threads = 1}).directory;
  const std::string two = run_planted("triangular_loop", 0, 2);
  const Json strong = printed_json("scaling --strong " + two + " " + one);
  BOOST_TEST(strong["runs"][1]["ideal"].number() == 2);
  BOOST_TEST(strong["runs"][1]["speedup"].number() ==
                 strong["runs"][0]["wall_s"].number() / strong["runs"][1]["wall_s"].number(),
             boost::test_tools::tolerance(1e-3));
  BOOST_TEST(strong["limiters"].sum("lost_s") > 0.2);
  BOOST_TEST(strong["limiters"].where("name", "omp barrier").only()["lost_s"].number() > 0.05);
  BOOST_TEST(printed_json("scaling " + one + " " + two)["mode"].text() == "strong");

  const Outcome same_size = shell("waitscope scaling " + two + " " + two);
  BOOST_TEST(same_size.status == 2);
  BOOST_TEST(contains(same_size.err, "every run has 2 threads"));
  const Run other = launch_or_throw({.command = "sha256sum " + binary});
  const Outcome foreign = shell("waitscope diff " + two + " " + other.directory);
  BOOST_TEST(foreign.status == 2);
  BOOST_TEST(contains(foreign.err, "different programs"));
}

}  // namespace
}  // namespace waitscope::test
