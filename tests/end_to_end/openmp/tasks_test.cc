#include <boost/test/unit_test.hpp>
#include <cmath>

#include "aggregator/profile/openmp_rows.h"
#include "tests/end_to_end/openmp/recording.h"

namespace waitscope::test {

using namespace profile::openmp;

namespace {

void check_each_task_counts_once(const Recording& run) {
  BOOST_TEST(run.visits(kTask) == run.truth("total"));
  BOOST_TEST(run.detail(kTask, kTaskSizes) == run.truth("total"));
}

// The index may be either one if the time is near a power of two.
bool has_task_of(const Recording& run, double seconds) {
  const auto count_near = [&](double factor) {
    return run.detail(kTask, kTaskSizes, std::ilogb(1e9 * seconds * factor));
  };
  return count_near(0.9) + count_near(1.2) > 0;
}

Recording around_mpi(const std::string& tasks) {
  const std::string program = build({.source = "openmp/around_mpi.c", .mpi = true, .openmp = true});
  return Recording(
      {.command = program + " " + tasks, .ranks = 1, .environment = "OMP_WAIT_POLICY=passive"});
}

}  // namespace

BOOST_AUTO_TEST_SUITE(tasks)

BOOST_AUTO_TEST_CASE(every_kind_of_task_counts_once) {
  for (const Compiler compiler : kBothCompilers) {
    const Recording run = record("tasks.c", "every_kind", compiler);
    BOOST_TEST(run.truth("total") == 1801);
    check_each_task_counts_once(run);
    BOOST_TEST(run.visits("omp taskgroup") == 200);
  }
  check_each_task_counts_once(record("tasks.c", "detached"));
}

BOOST_AUTO_TEST_CASE(the_threads_behind_deferred_targets_do_not_wait) {
  const Recording run = record("tasks.c", "deferred_target");
  check_each_task_counts_once(run);
  BOOST_TEST(run.rank.capacity == 1);
  BOOST_TEST(run.visits(kParallel) + run.visits(kBarrier) + run.visits("omp masked") == 0);
}

BOOST_AUTO_TEST_CASE(a_taskloop_and_its_tasks_are_at_the_users_line) {
  for (const Compiler compiler : kBothCompilers) {
    const Recording run = record("tasks.c", "taskloop", compiler);
    check_each_task_counts_once(run);
    BOOST_TEST(run.detail(kParallel, kTasksCreated) == 1000);
    BOOST_TEST(run.detail("omp taskloop", kIterations) == 1000);
    for (const char* name : {"omp taskloop", kTask}) {
      const Json region = run.json()["regions"].where("name", name).only();
      BOOST_TEST(region["line"].number() == run.truth("line"));
    }
  }
}

BOOST_AUTO_TEST_CASE(untied_tasks_count_once_in_a_team_of_one) {
  for (const char* scenario : {"every_kind", "recursion", "random_mix"}) {
    check_each_task_counts_once(
        record("tasks.c", scenario, Compiler::kClang, "OMP_THREAD_LIMIT=1"));
  }
}

BOOST_AUTO_TEST_CASE(recursion_stays_flat) {
  for (const char* scenario : {"recursion", "deep_recursion"}) {
    const Recording run = record("tasks.c", scenario, Compiler::kClang, "OMP_STACKSIZE=256M");
    check_each_task_counts_once(run);
    BOOST_TEST(run.node_count() < 30);
  }
}

BOOST_AUTO_TEST_CASE(a_tasks_size_is_its_own_time) {
  const Recording run = record("tasks.c", "sizes");
  BOOST_TEST(run.detail(kTask, kTaskSizes) == 2);
  BOOST_TEST(has_task_of(run, run.truth("inner")));
  BOOST_TEST(has_task_of(run, run.truth("outer")));
}

BOOST_AUTO_TEST_CASE(a_random_mix_counts_each_task_once) {
  for (const Compiler compiler : kBothCompilers) {
    const Recording run = record("tasks.c", "random_mix", compiler);
    BOOST_TEST(run.truth("total") > 1000);
    check_each_task_counts_once(run);
  }
}

BOOST_AUTO_TEST_CASE(openmp_works_around_mpi_in_flat_memory) {
  const Recording few = around_mpi("10");
  const Recording many = around_mpi("10000000");
  BOOST_TEST(many.truth("total") == 6);
  BOOST_TEST(many.visits(kTask) == few.visits(kTask) + 10'000'000 - 10);
  BOOST_TEST(many.rank.tool_bytes < few.rank.tool_bytes + 500'000);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace waitscope::test
