#include <boost/test/unit_test.hpp>

#include "tests/end_to_end/exports/foreign_trace.h"
#include "tests/harness/json.h"
#include "tests/harness/launch.h"

namespace waitscope::test {
namespace {

const std::string& scorep() {
  static const std::string directory = foreign_trace("scorep");
  return directory;
}

const Json& scorep_json() {
  static const Json json = export_json(scorep() + "/trace");
  return json;
}

Json region(const Json& json, const std::string& name) {
  return json["regions"].where("name", name).only();
}

// In milliseconds a step.
double per_step(const Json& seconds) { return 1e3 * seconds.number() / kSteps; }

constexpr double kExact = 1e-6;

BOOST_AUTO_TEST_CASE(regions_keep_their_places_paths_and_times) {
  const Json& json = scorep_json();
  BOOST_TEST(json["run"]["program"].text() == "solver");
  BOOST_TEST(json["run"]["threads"].integer() == 4);
  BOOST_TEST(json["run"]["hosts"].size() == 2U);
  BOOST_CHECK_CLOSE(per_step(json["run"]["wall_s"]), 100.0, kExact);

  const Json barrier = region(json, "omp barrier");
  BOOST_TEST(barrier["function"].text() == "solve");
  BOOST_TEST(barrier["file"].text() == "/src/solver.c");
  BOOST_TEST(barrier["line"].integer() == 18);
  BOOST_TEST(barrier["visits"].integer() == 4 * kSteps);
  BOOST_CHECK_CLOSE(per_step(region(json, "omp parallel")["time_s"]), 4.0 * 50, kExact);
  BOOST_TEST(region(json, "omp parallel")["forks"].integer() == 2 * kSteps);
  BOOST_CHECK_CLOSE(per_step(region(json, "pack")["self_s"]), 30.0, kExact);
  BOOST_TEST(region(json, "MPI_Send")["function"].text() == "main");
  BOOST_TEST(region(json, "MPI_Send")["line"].is_null());
  BOOST_TEST(contains(json["paths"].dump(), R"(["main","solve","omp parallel","omp barrier"])"));
}

BOOST_AUTO_TEST_CASE(waits_and_the_account_are_exact) {
  const Json& json = scorep_json();
  BOOST_CHECK_CLOSE(per_step(region(json, "MPI_Wait")["wait_s"]), 29.0, kExact);
  BOOST_CHECK_CLOSE(per_step(region(json, "MPI_Allreduce")["wait_s"]), 9.0, kExact);
  BOOST_CHECK_CLOSE(per_step(region(json, "omp critical")["wait_s"]), 2.0 * 10, kExact);
  BOOST_CHECK_CLOSE(per_step(region(json, "omp critical")["hold_time_s"]), 2.0 * 30, kExact);
  const Json time = json["time"];
  BOOST_CHECK_CLOSE(per_step(time["total_s"]), 4.0 * 100, kExact);
  BOOST_CHECK_CLOSE(per_step(time["omp_imbalance_s"]), 2.0 * 30, kExact);
  BOOST_CHECK_CLOSE(per_step(time["omp_serial_s"]), 30.0 + 8, kExact);
  BOOST_CHECK_CLOSE(per_step(time["mpi_wait_s"]), 2.0 * (29 + 9), kExact);
  BOOST_CHECK_CLOSE(per_step(time["lock_s"]), 2.0 * 10, kExact);
  BOOST_CHECK_CLOSE(per_step(json["critical_path"]["length_s"]), 100.0, kExact);
}

BOOST_AUTO_TEST_CASE(bytes_belong_to_the_posting_call_and_counts_to_their_region) {
  const Json& json = scorep_json();
  BOOST_TEST(region(json, "MPI_Send")["bytes_sent"].integer() == 800 * kSteps);
  BOOST_TEST(region(json, "MPI_Irecv")["bytes_received"].integer() == 800 * kSteps);
  BOOST_TEST(region(json, "MPI_Wait")["bytes_received"].integer() == 0);
  BOOST_TEST(json["messages"].only()["to"].integer() == 1);
  BOOST_TEST(json["messages"].only()["count"].integer() == kSteps);
  const Json world = json["communicators"].where("name", "MPI_COMM_WORLD").only();
  BOOST_TEST(world["collectives"].integer() == 2 * kSteps);
  BOOST_TEST(region(json, "solve")["counters"]["PAPI_TOT_INS"].number() == 2 * 700 * kSteps);
  for (const char* key : {"hotspots", "io"}) BOOST_TEST(json[key].is_null(), key);
  BOOST_TEST(json["time"]["io_s"].is_null());
}

BOOST_AUTO_TEST_CASE(every_command_takes_a_trace_by_any_of_its_names) {
  const std::string report = shell_or_throw("waitscope report trace", scorep()).out;
  BOOST_TEST(contains(report, "solver.c:18"));
  for (const std::string name :
       {"trace/", "trace/traces.otf2", "trace/traces/", "trace/traces.def", "trace/traces/0.evt"})
    BOOST_TEST(shell_or_throw("waitscope report " + name, scorep()).out == report, name);
  for (const std::string command :
       {"report trace --html page.html", "score -r trace", "diff trace trace/traces.otf2",
        "export trace -f cubex", "export trace -f pprof", "export trace -f tau -o tau"}) {
    BOOST_TEST(shell_or_throw("waitscope " + command, scorep()).err == "", command);
  }
}

BOOST_AUTO_TEST_CASE(a_trace_that_cannot_be_matched_gets_estimates_and_says_so) {
  const Json json = export_json(foreign_trace("eztrace") + "/trace");
  BOOST_TEST(region(json, "MPI_Wait")["type"].text() == "MPI");
  BOOST_CHECK_CLOSE(per_step(region(json, "MPI_Wait")["time_s"]), 31.0, kExact);
  BOOST_CHECK_CLOSE(per_step(region(json, "MPI_Wait")["wait_s"]), 29.0, 10.0);
  BOOST_TEST(json["messages"].only()["bytes"].integer() == 800 * kSteps);
  BOOST_TEST(json["regions"].where("name", "MPI_Finalize").sum("time_s") == 0);
  BOOST_TEST(region(json, "omp task")["visits"].integer() == 1);
  BOOST_CHECK_CLOSE(region(json, "omp task")["time_s"].number(), 0.004, kExact);
  BOOST_TEST(contains(json["run"]["notices"].dump(), "MPI_Irecv"));
}

BOOST_AUTO_TEST_CASE(our_own_trace_gives_the_same_without_its_profile) {
  const Run run =
      launch_or_throw({.command = build({.source = "page/tour.c",
                                         .mpi = true,
                                         .openmp = true,
                                         .flags = "-I" + quoted(product_prefix() + "/include")}),
                       .ranks = 2,
                       .threads = 2,
                       .environment = "OMP_WAIT_POLICY=passive WAITSCOPE_TRACE=1"});
  const Json whole = export_json(run.directory);
  BOOST_TEST(export_json(run.directory + "/traces.otf2").dump() == whole.dump());
  shell_or_throw("rm profile.wsp", run.directory);
  const Json alone = export_json(run.directory);
  BOOST_TEST(alone["messages"].dump() == whole["messages"].dump());
  const Json binned =
      Json::parse(shell_or_throw("waitscope export . -f perfetto --binned", run.directory).out);
  double overhead_s = 0;
  for (const Json& slice : binned["traceEvents"].where("ph", "X").items())
    overhead_s += slice.has("args") ? slice["args"]["omp_overhead_s"].number() : 0;
  BOOST_CHECK_CLOSE(overhead_s, alone["time"]["omp_overhead_s"].number(), 2.0);
  for (const std::string name : {"MPI_Sendrecv", "MPI_Barrier", "omp for", "omp task"}) {
    const Json expected = region(whole, name), found = region(alone, name);
    for (const char* key : {"visits", "line", "bytes_sent", "bytes_received"})
      BOOST_TEST(found[key].integer() == expected[key].integer(), name + " " + key);
    for (const char* key : {"time_s", "wait_s"}) {
      BOOST_TEST(std::abs(found[key].number() - expected[key].number()) <
                     1e-3 + 0.02 * expected[key].number(),
                 name + " " + key);
    }
  }
}

BOOST_AUTO_TEST_CASE(a_damaged_trace_gives_a_message) {
  for (const std::string damage :
       {"rm traces.def", "rm -r traces", "truncate -s 200 traces/0.evt", ": > traces.otf2",
        "seq 1000 > traces.def", "cp traces.otf2 second.otf2"}) {
    shell_or_throw("rm -rf hurt && cp -r trace hurt && cd hurt && " + damage, scorep());
    for (const std::string command : {"report hurt", "export hurt -f perfetto -o hurt.json"}) {
      const Outcome outcome = shell("waitscope " + command, scorep());
      BOOST_TEST((outcome.status == 2 && outcome.out.empty() && contains(outcome.err, "hurt") &&
                  count_of(outcome.err, "\n") == 1),
                 damage + ": " + outcome.err);
    }
    BOOST_TEST(shell("ls hurt.json*", scorep()).status != 0);
  }
}

BOOST_AUTO_TEST_CASE(what_is_not_a_trace_gets_a_message_with_the_remedy) {
  for (const auto& [preparation, cause] :
       {std::pair("mkdir it && touch it/notes", "no .otf2 file"),
        {"mkdir it", "it is empty"},
        {"mkdir it && cp -r trace it/inner", "did you mean it/inner?"},
        {"mkdir it && touch it/profile.cubex", "SCOREP_ENABLE_TRACING"},
        {"cp -r trace it && rm it/traces.otf2", "lacks traces.otf2"},
        {"mkdir -p it/traces && touch it/scorep.cfg", "ends normally"},
        {"cp -r trace it && mv it/traces.otf2 it/mine.otf2", "it/mine.def"},
        {"cp -r trace it && rm it/traces/0.def", "0.def is missing"}}) {
    const Outcome outcome =
        shell(std::string("rm -rf it && ") + preparation + " && waitscope report it", scorep());
    BOOST_TEST((outcome.status == 2 && contains(outcome.err, cause)), outcome.err);
  }
}

BOOST_AUTO_TEST_CASE(tau_is_not_mixed_with_a_larger_runs) {
  const std::string command = "waitscope export trace -f tau -o again";
  shell_or_throw(command + " && " + command + " && touch again/profile.2.0.0", scorep());
  BOOST_TEST(contains(shell(command, scorep()).err, "profile.2.0.0 is of a larger run"));
}

}  // namespace
}  // namespace waitscope::test
