#include <boost/test/unit_test.hpp>

#include "tests/end_to_end/openmp/recording.h"

namespace waitscope::test {

BOOST_AUTO_TEST_SUITE(pausing)

BOOST_AUTO_TEST_CASE(a_team_that_began_in_a_pause_counts_from_the_resumption) {
  const Recording run = record("pausing.c", "resume_inside_region");
  const Json report = run.json();
  BOOST_TEST(report["run"]["threads"].integer() == 3);
  BOOST_TEST(run.visits("omp critical") == 3);
  BOOST_TEST(is_near(report["time"]["compute_s"].number(), run.truth("work")));
}

BOOST_AUTO_TEST_CASE(a_soft_pause_of_the_runtime_loses_nothing) {
  const Recording run = record("pausing.c", "soft_pause");
  BOOST_TEST(run.truth("result") == 0);
  BOOST_TEST(run.visits("omp parallel") == 4);
  BOOST_TEST(!run.has_notice("openmp-not-measured"));
}

BOOST_AUTO_TEST_CASE(teams_after_a_hard_pause_leave_openmp_unmeasured) {
  const Recording run = record("pausing.c", "hard_pause");
  BOOST_TEST(run.truth("result") == 0);
  BOOST_TEST(run.truth("total") == 4);
  BOOST_TEST(run.json()["time"]["omp_serial_s"].is_null());
  BOOST_TEST(contains(run.json()["run"]["notices"].dump(), "omp_pause_resource"));
}

BOOST_AUTO_TEST_CASE(a_hard_pause_after_the_last_team_loses_nothing) {
  const Recording run = record("pausing.c", "hard_pause_at_end");
  BOOST_TEST(run.truth("result") == 0);
  BOOST_TEST(run.visits("omp parallel") == 2);
  BOOST_TEST(!run.has_notice("openmp-not-measured"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace waitscope::test
