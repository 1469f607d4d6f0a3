#include <boost/test/unit_test.hpp>

#include "aggregator/merge/load_run.h"
#include "aggregator/profile/run_rows.h"
#include "tests/end_to_end/mpi/figures.h"

namespace waitscope::test {
namespace {

std::string rare_use(const std::string& name) { return mpi_program("rare_uses.c") + " " + name; }

void check_whole_profile(const std::string& command) {
  BOOST_TEST_INFO_SCOPE(command);
  const Run run = launch_or_throw({.command = command, .ranks = 2});
  check_expected(run);
  const auto facts = merge::load_run(run.directory).shared.only_row<profile::RunRow>();
  BOOST_TEST((facts.finished && facts.ranks == 2));
  BOOST_TEST(shell("ls -d run* run/report.txt", run.start_directory).out ==
             "run\nrun/report.txt\n");
}

BOOST_AUTO_TEST_CASE(sessions_may_be_mixed_with_mpi_init) {
  // Open MPI 4 has no sessions.
  if (mpi_under_test() == "openmpi") return;
  for (const char* steps : {"I()F", "I(F)", "(IF)", "(I)F"}) {
    check_whole_profile(rare_use("mix " + quoted(steps)));
  }
}

BOOST_AUTO_TEST_CASE(an_error_handler_may_call_mpi_finalize) {
  check_whole_profile(rare_use("finalise_on_error"));
}

BOOST_AUTO_TEST_CASE(an_error_handler_that_aborts_leaves_the_figures) {
  const Run run = launch(
      {.command = rare_use("abort_on_error"), .ranks = 1, .environment = "WAITSCOPE_SNAPSHOT=60"});
  BOOST_TEST(run.status == 9);
  BOOST_TEST(figures_in(run.directory)["MPI_Allreduce.visits"] == 1);
}

BOOST_AUTO_TEST_CASE(a_datatype_may_be_freed_while_it_is_sent) {
  check_whole_profile(rare_use("free_datatypes"));
}

BOOST_AUTO_TEST_CASE(a_cancelled_send_is_no_message) {
  const std::string canceller = mpi_program("cancels_sends.c", "-shared -fPIC");
  check_whole_profile(mpi_program("rare_uses.c", canceller) + " cancel_sends");
}

}  // namespace
}  // namespace waitscope::test
