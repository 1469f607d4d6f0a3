#include <boost/test/unit_test.hpp>

#include "aggregator/profile/openmp_rows.h"
#include "tests/end_to_end/openmp/recording.h"

namespace waitscope::test {

using namespace profile::openmp;

BOOST_AUTO_TEST_SUITE(constructs)

BOOST_AUTO_TEST_CASE(each_construct_is_counted_on_every_thread) {
  for (const Compiler compiler : kBothCompilers) {
    const bool is_gcc = compiler == Compiler::kGcc;
    const Recording run = record("constructs.c", "worksharing", compiler);
    BOOST_TEST(run.truth("total") == 5 * 709);
    BOOST_TEST(run.rank.capacity == 3);
    BOOST_TEST(run.visits(kParallel) == 15);
    BOOST_TEST(run.detail(kParallel, kForks) == 5);
    BOOST_TEST(run.visits(kBarrier) == 15 * 5);
    BOOST_TEST(run.visits("omp single") == 10);
    BOOST_TEST(run.visits("omp critical") == 15);
    BOOST_TEST(run.visits("omp masked") == (is_gcc ? 0 : 5));
    BOOST_TEST(run.visits(kLoop) == (is_gcc ? 30 : 45));
    BOOST_TEST(run.detail(kLoop, kIterations) == 5 * (is_gcc ? 600 : 700));
    BOOST_TEST(run.detail(kLoop, kSchedule, 0) == (is_gcc ? 0 : 5));
    BOOST_TEST(run.detail(kLoop, kSchedule, 1) == 5);
    BOOST_TEST(run.detail(kLoop, kSchedule, 2) == 5);
    BOOST_TEST(run.detail(kLoop, kChunks) > 5 * 20);
    BOOST_TEST(run.has_notice("openmp-gcc-code") == is_gcc);
    const Json parallel = run.json()["regions"].where("name", kParallel).only();
    BOOST_TEST(parallel["line"].number() == run.truth("parallel_line"));
    BOOST_TEST(parallel["visits"].integer() == 15);
  }
}

BOOST_AUTO_TEST_CASE(sections_ordered_scans_and_reductions_pair_up) {
  for (const Compiler compiler : kBothCompilers) {
    const Recording run = record("constructs.c", "other_constructs", compiler);
    BOOST_TEST(run.truth("total") == 3 + 435 + 190 + 10 + 35);
    BOOST_TEST(run.visits(kParallel) == (compiler == Compiler::kGcc ? 5 : 7));
    BOOST_TEST(run.visits("omp ordered") == 30);
    BOOST_TEST(run.visits("omp sections") == (compiler == Compiler::kGcc ? 0 : 5));
  }
}

BOOST_AUTO_TEST_CASE(nested_regions_raise_the_capacity) {
  for (const Compiler compiler : kBothCompilers) {
    const Recording run = record("constructs.c", "nesting", compiler);
    BOOST_TEST(run.truth("total") == 9);
    BOOST_TEST(run.visits(kParallel) == 2 + 6 + 6 + 2 + 1);
    BOOST_TEST(run.visits(kTask) == 3);
    BOOST_TEST(run.rank.capacity == 6);
  }
}

BOOST_AUTO_TEST_CASE(teams_may_change_size_and_have_500_threads) {
  const Recording run = record("constructs.c", "team_sizes");
  BOOST_TEST(run.visits(kParallel) == 520);
  BOOST_TEST(run.rank.capacity == 500);
}

BOOST_AUTO_TEST_CASE(a_league_shows_only_the_programs_own_regions) {
  const Recording run =
      record("constructs.c", "teams", Compiler::kClang, "KMP_TEAMS_THREAD_LIMIT=4");
  BOOST_TEST(run.visits("omp teams") == 3);
  BOOST_TEST(run.visits("omp distribute") == 2);
  BOOST_TEST(run.visits(kParallel) == 6);
  BOOST_TEST(run.detail(kLoop, kIterations) == 80);
}

BOOST_AUTO_TEST_CASE(cancelled_tasks_that_never_ran_are_no_visits) {
  const Recording run =
      record("constructs.c", "cancellation", Compiler::kClang, "OMP_CANCELLATION=true");
  BOOST_TEST(run.visits(kParallel) == 120);
  BOOST_TEST(run.visits(kLoop) == 60);
  BOOST_TEST(run.visits(kTask) == run.truth("tasks_run"));
  BOOST_TEST(run.detail(kParallel, kTasksCreated) == 1000);
}

BOOST_AUTO_TEST_CASE(fortran_runs_on_libomp) {
  const Recording run = record("loops.f90", "");
  BOOST_TEST(run.truth("total") == 1102);
  BOOST_TEST(run.visits(kParallel) == 2);
  BOOST_TEST(run.visits(kTask) == 2);
  BOOST_TEST(run.detail(kLoop, kIterations) == 100);
  BOOST_TEST(run.json()["regions"].where("name", "omp critical").only()["visits"].integer() == 100);
}

BOOST_AUTO_TEST_CASE(gcc_code_keeps_its_cores) {
  Launch how{.command = openmp_program("constructs.c", Compiler::kGcc) + " affinity",
             .threads = 2,
             .environment = "OMP_PROC_BIND=close OMP_PLACES=threads"};
  const Recording run(how);
  how.attach = Attach::kNone;
  BOOST_TEST(run.out == launch_or_throw(how).out);
  BOOST_TEST(run.visits(kParallel) == 2);
}

BOOST_AUTO_TEST_CASE(the_variable_alone_attaches_the_tool) {
  const Recording run({.command = openmp_program("constructs.c") + " worksharing",
                       .environment = "OMP_WAIT_POLICY=passive",
                       .attach = Attach::kLinked});
  BOOST_TEST(run.visits(kParallel) == 15);
  BOOST_TEST(run.rank.capacity == 3);
}

BOOST_AUTO_TEST_CASE(what_cannot_be_seen_is_not_measured) {
  for (const Recording& run :
       {record("constructs.c", "worksharing", Compiler::kGcc, "WAITSCOPE_LIBGOMP=keep"),
        record("constructs.c", "worksharing", Compiler::kClang, "OMP_TOOL=disabled")}) {
    BOOST_TEST(run.has_notice("openmp-not-measured"));
    BOOST_TEST(run.json()["time"]["omp_imbalance_s"].is_null());
  }
  const Recording unused = record("constructs.c", "no_use");
  BOOST_TEST(!unused.has_notice("openmp-not-measured"));
  BOOST_TEST(unused.json()["time"]["omp_imbalance_s"].number() == 0);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace waitscope::test
