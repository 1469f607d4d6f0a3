#include <boost/test/unit_test.hpp>

#include "aggregator/profile/openmp_rows.h"
#include "tests/end_to_end/openmp/recording.h"

#define CHECK_NEAR(seconds, truth) \
  BOOST_TEST(is_near(seconds, truth), #seconds " is " << (seconds) << ", not " << (truth))

namespace waitscope::test {

using namespace profile::openmp;

namespace {

double hold_s(const Recording& run, const std::string& region) {
  return static_cast<double>(run.detail(region, kHoldTime)) / 1e9;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(waiting)

BOOST_AUTO_TEST_CASE(serial_code_is_never_barrier_wait) {
  // Without tasking, libomp tells workers of a region's end early instead of late.
  for (const char* environment : {"", "KMP_TASKING=0"}) {
    const Recording run = record("waiting.c", "serial_code", Compiler::kClang, environment);
    const double serial = run.truth("serial");
    CHECK_NEAR(run.self_s("thread", 1), serial);
    CHECK_NEAR(run.self_s("thread", 2), serial);
    BOOST_TEST(run.self_s(kBarrier) < serial / 4);
    const Json time = run.json()["time"];
    BOOST_TEST(time["omp_serial_s"].number() > 1.95 * serial);
    BOOST_TEST(time["omp_imbalance_s"].number() < serial / 4);
  }
}

BOOST_AUTO_TEST_CASE(the_early_thread_waits) {
  const Recording run = record("waiting.c", "imbalance");
  CHECK_NEAR(run.self_s(kBarrier, 0), run.truth("primary_wait"));
  CHECK_NEAR(run.self_s(kBarrier, 1), run.truth("worker_wait"));
}

BOOST_AUTO_TEST_CASE(tasks_run_at_a_barrier_are_work) {
  const Recording run = record("waiting.c", "tasks_at_barrier");
  CHECK_NEAR(run.self_s(kTask), run.truth("work"));
  BOOST_TEST(run.self_s(kBarrier) < run.truth("work") / 4);
}

BOOST_AUTO_TEST_CASE(locks_have_a_wait_and_a_hold_time) {
  for (const std::string scenario : {"critical", "simple_lock", "nested_lock"}) {
    BOOST_TEST_CONTEXT(scenario) {
      const Recording run = record("waiting.c", scenario);
      const std::string region = scenario == "critical" ? "omp critical" : "omp lock";
      BOOST_TEST(run.visits(region) == (scenario == "nested_lock" ? 4 : 2));
      BOOST_TEST(run.detail(region, kContended) >= 1);
      CHECK_NEAR(run.self_s(kLockWait, 1), run.truth("wait"));
      CHECK_NEAR(hold_s(run, region), run.truth("hold"));
      CHECK_NEAR(run.json()["time"]["lock_s"].number(), run.truth("wait"));
    }
  }
}

BOOST_AUTO_TEST_CASE(testing_a_lock_is_waiting_only_when_nothing_else_is_done) {
  const Recording working = record("waiting.c", "tested_lock");
  BOOST_TEST(working.visits("omp test lock") == working.truth("failures") + 1);
  BOOST_TEST(working.detail("omp test lock", kContended) == working.truth("failures"));
  BOOST_TEST(working.self_s(kLockWait, 1) < 0.001);
  const Recording spinning = record("waiting.c", "spin_lock");
  CHECK_NEAR(spinning.self_s(kLockWait, 1), spinning.truth("spinning"));
}

BOOST_AUTO_TEST_CASE(locks_may_be_released_in_any_order) {
  const Recording run = record("waiting.c", "hand_over_hand");
  BOOST_TEST(run.visits("omp lock") == 1000);
  BOOST_TEST(run.node_count() < 30);
  CHECK_NEAR(hold_s(run, "omp lock"), run.truth("hold"));
}

BOOST_AUTO_TEST_CASE(omp_control_tool_pauses_even_as_the_first_call) {
  const Recording run = record("waiting.c", "control");
  BOOST_TEST(run.truth("result") == 0);
  BOOST_TEST(run.truth("result_after_end") == 1);
  BOOST_TEST(run.visits(kParallel) == 6);
  BOOST_TEST(run.visits(kTask) == 6);
  BOOST_TEST(run.detail(kParallel, kTasksCreated) == 6);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace waitscope::test
