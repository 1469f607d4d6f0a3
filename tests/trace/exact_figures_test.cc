#include <boost/test/unit_test.hpp>
#include <cmath>

#include "tests/harness/json.h"
#include "tests/harness/launch.h"

namespace waitscope::test {
namespace {

// A thread may lose its core between reading the clock and making its call.
constexpr double kSlackS = 0.02;

Run traced(const std::string& program, const std::string& arguments, int ranks) {
  const std::string binary = build({.source = program + ".c",
                                    .mpi = ranks > 0,
                                    .openmp = true,
                                    .flags = "-I" + product_prefix() + "/include"});
  return launch_or_throw({.command = binary + " " + arguments,
                          .ranks = ranks,
                          .threads = 2,
                          .environment = "WAITSCOPE_TRACE=1 OMP_WAIT_POLICY=passive"});
}

void check_near(double figure, double truth, double slack, const char* what) {
  BOOST_TEST(std::abs(figure - truth) <= slack, what << ": " << figure << " against " << truth);
}

// The path is as long as the run, its lists add up, and the waits are those of the account.
void check_consistent(const Json& json) {
  BOOST_REQUIRE_MESSAGE(json["run"]["waits_are_exact"].boolean(), json["run"]["notices"].dump());
  const Json path = json["critical_path"];
  const double length_s = path["length_s"].number();
  check_near(length_s, json["run"]["wall_s"].number(), kSlackS, "length");
  for (const char* list : {"parts", "paths", "ranks"}) {
    check_near(path[list].sum("time_s"), length_s, 1e-5, list);
  }
  check_near(path["regions"].sum("self_s"), length_s, 1e-5, "regions");
  check_near(path["time"]["total_s"].number(), length_s, 1e-5, "classes");
  double wait_s = 0;
  for (const char* pattern : {"late_sender", "late_receiver", "all_to_all", "one_to_all",
                              "all_to_one", "scan", "one_sided", "finalize"}) {
    wait_s += json["trace"]["waits"][pattern]["wait_s"].number();
  }
  check_near(json["regions"].where("type", "MPI").sum("wait_s"), wait_s,
             1e-3 + json["trace"]["unpaired_s"].number(), "MPI waiting");
}

void check_path(const Run& run, const Json& json) {
  check_consistent(json);
  const Json regions = json["critical_path"]["regions"];
  check_near(regions.where("name", "cause").sum("time_s"), run.truth("cause"), kSlackS, "cause");
  BOOST_TEST(regions.where("name", "hidden").size() == 0);
}

BOOST_AUTO_TEST_CASE(waits_and_paths_between_ranks_are_what_the_program_measured) {
  for (const auto& [scenario, call, pattern] : {
           std::tuple("late_sender", "MPI_Recv", "late_sender"),
           {"late_receiver", "MPI_Ssend", "late_receiver"},
           {"large_isend", "MPI_Wait", "late_receiver"},
           {"wildcards", "MPI_Waitall", "late_sender"},
           {"persistent", "MPI_Wait", "late_sender"},
           {"probe", "MPI_Probe", "late_sender"},
           {"subcommunicator", "MPI_Allreduce", "all_to_all"},
           {"broadcast", "MPI_Bcast", "one_to_all"},
           {"reduce", "MPI_Reduce", "all_to_one"},
           {"ibarrier", "MPI_Wait", "all_to_all"},
           {"fence", "MPI_Win_fence", "one_sided"},
           {"hybrid", "MPI_Barrier", "all_to_all"},
       }) {
    BOOST_TEST_INFO_SCOPE(scenario);
    const Run run = traced("replay/late_ranks", scenario, 3);
    const Json json = export_json(run.directory);
    const double wait_s = json["regions"].where("name", call).sum("wait_s");
    check_near(wait_s, run.truth("wait"), kSlackS, "wait");
    BOOST_TEST(json["trace"]["waits"][pattern]["wait_s"].number() > wait_s - 1e-3);
    check_path(run, json);
  }
}

BOOST_AUTO_TEST_CASE(waits_and_paths_between_threads_are_what_the_program_measured) {
  for (const auto& [scenario, pattern] : {std::pair("barrier", "omp_barrier"),
                                          {"barrier ends-paused", "omp_barrier"},
                                          {"critical", "omp_lock"},
                                          {"set_lock", "omp_lock"},
                                          {"taskwait", "omp_tasks"},
                                          {"taskgroup", "omp_tasks"}}) {
    BOOST_TEST_INFO_SCOPE(scenario);
    const Run run = traced("replay/late_threads", scenario, 0);
    const Json json = export_json(run.directory);
    check_near(json["trace"]["waits"][pattern]["wait_s"].number(), run.truth("wait"), kSlackS,
               "wait");
    check_path(run, json);
  }
}

BOOST_AUTO_TEST_CASE(programs_that_use_much_of_mpi_and_openmp_can_be_replayed) {
  for (const auto& [program, arguments, ranks] : {std::tuple("mpi/point_to_point", "", 3),
                                                  {"mpi/collectives", "", 3},
                                                  {"mpi/lifecycle", "session", 2},
                                                  {"mpi/windows_and_files", "", 2},
                                                  {"tracing/mixes", "untied_tasks 500", 1},
                                                  {"tracing/mixes", "locks 5000", 1}}) {
    BOOST_TEST_INFO_SCOPE(program << " " << arguments);
    check_consistent(export_json(traced(program, arguments, ranks).directory));
  }
}

BOOST_AUTO_TEST_CASE(a_report_reads_the_trace_itself_or_says_why_it_cannot) {
  const Run run = traced("replay/late_ranks", "late_sender", 3);
  const auto report = [&] { return shell_or_throw("waitscope report .", run.directory).out; };
  const std::string stored = report();
  BOOST_TEST(contains(stored, "Waits are exact"));
  shell_or_throw(project_file("tests/trace/forget_replay") + " profile.wsp", run.directory);
  BOOST_TEST(report() == stored);

  const auto check_estimates = [&](const std::string& damage, const std::string& reason) {
    shell_or_throw(damage, run.directory);
    const Json json = export_json(run.directory);
    BOOST_TEST(json["critical_path"].is_null());
    BOOST_TEST(contains(json["run"]["notices"].dump(), reason));
    BOOST_TEST(!contains(report(), "Waits are exact"));
  };
  check_estimates("truncate -s -9 traces/2.evt", "its file 2.evt is cut short");
  check_estimates("cp -r " + traced("replay/late_ranks", "probe", 3).directory + "/traces* .",
                  "it belongs to another run");
}

}  // namespace
}  // namespace waitscope::test
