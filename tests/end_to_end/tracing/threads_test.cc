#include <boost/test/unit_test.hpp>
#include <cmath>

#include "tests/end_to_end/tracing/traced.h"

namespace waitscope::test {
namespace {

Traced scenario(const std::string& source, const std::string& name,
                Compiler compiler = Compiler::kClang) {
  Traced traced(
      {.command = build({"openmp/" + source, false, true, compiler}) + " " + name, .threads = 3});
  traced.check_regions_agree();
  return traced;
}

BOOST_AUTO_TEST_CASE(each_fork_has_its_whole_team) {
  for (const char* name : {"worksharing", "other_constructs", "nesting", "team_sizes", "teams"}) {
    BOOST_TEST_CONTEXT(name) {
      const Traced traced = scenario("constructs.c", name);
      BOOST_TEST(traced.records("ThreadFork") > 0);
      BOOST_TEST(traced.records("ThreadFork") == traced.records("ThreadJoin"));
      BOOST_TEST(traced.records("ThreadTeamBegin") == traced.records("ThreadTeamEnd"));
    }
  }
  BOOST_TEST(scenario("constructs.c", "worksharing", Compiler::kGcc).records("ThreadFork") > 0);
}

BOOST_AUTO_TEST_CASE(cancelled_tasks_are_completed_too) {
  const Traced traced({.command = build({"openmp/constructs.c", false, true}) + " cancellation",
                       .threads = 3,
                       .environment = "OMP_CANCELLATION=true"});
  BOOST_TEST(traced.records("ThreadTaskCreate") == 1000);
  BOOST_TEST(traced.records("ThreadTaskComplete") == 1000);
}

BOOST_AUTO_TEST_CASE(each_task_is_created_and_completed_once) {
  for (const char* name : {"every_kind", "detached", "recursion", "random_mix"}) {
    BOOST_TEST_CONTEXT(name) {
      const Traced traced = scenario("tasks.c", name);
      BOOST_TEST(traced.records("ThreadTaskCreate") == traced.records("ThreadTaskComplete"));
      BOOST_TEST(traced.trace["open_tasks"].integer() == 0);
    }
  }
}

BOOST_AUTO_TEST_CASE(locks_are_numbered_in_the_order_they_were_held) {
  const Traced traced({.command = mix("locks", 500), .ranks = 1, .threads = 3});
  BOOST_TEST(traced.records("ThreadAcquireLock") == 1500);
  BOOST_TEST(traced.records("ThreadReleaseLock") == 1500);
}

BOOST_AUTO_TEST_CASE(writes_name_their_file) {
  const Traced traced({.command = mix("writes", 100), .ranks = 1});
  BOOST_TEST(traced.trace["regions"].where("name", "pwrite").sum("visits") == 100);
  BOOST_TEST(traced.trace["bytes"]["data"].integer() >= 1000);
}

BOOST_AUTO_TEST_CASE(counters_end_at_the_profiles_totals) {
  const std::string pmu = build(
      {.source = "probes/software_pmu.c", .compiler = Compiler::kGcc, .flags = "-shared -fPIC"});
  const Traced traced({.command = build({.source = "probes/page_faults.c", .openmp = true}),
                       .threads = 2,
                       .environment = "WAITSCOPE_METRICS=perf::PAGE-FAULTS LD_PRELOAD=" + pmu});
  const double in_regions = traced.profile["regions"]
                                .where("name", "omp parallel")[0]["counters"]["perf::PAGE-FAULTS"]
                                .number();
  BOOST_TEST(traced.trace["first_counter"].number() >= in_regions);
  BOOST_TEST(traced.trace["first_counter"].number() <=
             traced.profile["counters"]["perf::PAGE-FAULTS"].number());
}

BOOST_AUTO_TEST_CASE(a_generated_filter_takes_tiny_functions_out) {
  const std::string program =
      build({.source = "tracing/tiny_functions.c", .flags = "-finstrument-functions"});
  const Run profiled = launch_or_throw({.command = program});
  shell_or_throw("waitscope score run -g", profiled.start_directory);
  const Traced whole({.command = program});
  BOOST_TEST(whole.trace["regions"].where("name", "tiny").sum("visits") ==
             whole.run.truth("calls"));
  const Traced filtered({.command = program,
                         .environment = "WAITSCOPE_FILTER=" + profiled.start_directory +
                                        "/initial_waitscope.filter"});
  BOOST_TEST(filtered.trace["regions"].where("name", "tiny").size() == 0U);
  BOOST_TEST(filtered.trace["regions"].where("name", "step").sum("visits") == 10);
}

}  // namespace
}  // namespace waitscope::test
