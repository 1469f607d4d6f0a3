#include <boost/test/unit_test.hpp>

#include "runtime/snapshot_schedule.h"
#include "tests/end_to_end/endings/programs.h"

namespace waitscope::test {
namespace {

constexpr const char* kQuickSnapshots = "WAITSCOPE_SNAPSHOT=0.05";

// Starts a job that hangs, and gives what `top` shows once it has `sign`. Then ends the job.
Run top_of_hung_job(const std::string& how, const std::string& sign) {
  const std::string directory = scratch_directory();
  const std::string job =
      command_line({.command = ending(how), .ranks = 2, .environment = kQuickSnapshots});
  const std::string script = fmt::format(
      "{} > job.log 2>&1 & job=$!\n"
      "for try in $(seq 300); do sleep 0.1; waitscope top --once run 2>&1 | tee top.txt | grep -q "
      "{} && break; done\n"
      "kill $job; wait; echo $(cat top.txt)",
      job, quoted(sign));
  return {shell(script, directory), directory, directory + "/run"};
}

}  // namespace

BOOST_AUTO_TEST_SUITE(bad_endings)

BOOST_AUTO_TEST_CASE(each_leaves_a_partial_report_and_the_same_exit_status) {
  for (const std::string how : {"sigterm", "sigkill", "crash", "abort", "exit"}) {
    BOOST_TEST_CONTEXT(how) {
      // With no launcher, whose own status depends on which rank it hears from first.
      const int plain_status = launch({.command = ending(how), .attach = Attach::kNone}).status;
      BOOST_TEST(plain_status != 0);
      BOOST_TEST(launch({.command = ending(how)}).status == plain_status);

      const Run run =
          launch({.command = ending(how + " 0.5 1"), .ranks = 2, .environment = kQuickSnapshots});
      BOOST_TEST(run.status != 0);
      BOOST_TEST(contains(shell_or_throw("cat README.txt", run.directory).out, "waitscope report"));
      const Json report = export_json(run.directory);
      BOOST_TEST(!report["run"]["complete"].boolean());
      BOOST_TEST(report["run"]["ranks"].integer() == 2);
      BOOST_TEST(report["run"]["wall_s"].number() > 0.25);
      BOOST_TEST(report["regions"].where("name", "MPI_Allreduce").only()["function"].text() ==
                 "work");
      BOOST_TEST(contains(shell_or_throw("waitscope report . | tr A-Z a-z", run.directory).out,
                          "partial"));
    }
  }
}

BOOST_AUTO_TEST_CASE(by_default_a_killed_run_has_a_report_with_findings) {
  const Run run = launch({.command = ending("sigkill 1.6"), .ranks = 2});
  BOOST_TEST(contains(export_json(run.directory)["findings"].dump(), "chemistry"));
}

BOOST_AUTO_TEST_CASE(an_abort_or_exit_saves_the_figures_at_once) {
  for (const char* how : {"abort", "handler", "exit"}) {
    const Run run = launch({.command = ending(how), .environment = "WAITSCOPE_SNAPSHOT=0"});
    BOOST_TEST(
        export_json(run.directory)["regions"].where("name", "MPI_Allreduce").sum("visits") == 1,
        how);
  }
}

BOOST_AUTO_TEST_CASE(a_death_before_the_first_snapshot_is_told_as_such) {
  const Run run =
      launch({.command = ending("sigkill"), .ranks = 2, .environment = "WAITSCOPE_SNAPSHOT=0"});
  const Outcome report = shell("waitscope report .", run.directory);
  BOOST_TEST(report.status == 2);
  BOOST_TEST(contains(report.err, "died before its first"), report.err);
}

BOOST_AUTO_TEST_CASE(a_deadlock_is_shown_as_a_cycle) {
  const Run run = top_of_hung_job("deadlock", "Deadlock");
  const std::string line =
      shell_or_throw(
          "grep -n 'deadlock line' tests/programs/endings/ending.c | cut -d: -f1 | tr -d '\\n'")
          .out;
  for (const std::string& text :
       {run.out, shell_or_throw("set -f; echo $(waitscope report .)", run.directory).out}) {
    BOOST_TEST(contains(text, "rank 0 in MPI_Recv from 1 (ending.c:" + line + ")"), text);
    BOOST_TEST(contains(text, "rank 1 in MPI_Recv from 0"), text);
  }
}

BOOST_AUTO_TEST_CASE(a_collective_that_a_rank_never_reached_is_shown) {
  const Run run = top_of_hung_job("straggler 0 1", "not reached");
  BOOST_TEST(contains(run.out, "ank 0 in MPI_Barrier"), run.out);
  BOOST_TEST(contains(run.out, "rank 1 has not reached it"), run.out);
  BOOST_TEST(!contains(run.out, "Deadlock"), run.out);
}

BOOST_AUTO_TEST_CASE(no_job_writes_over_200_snapshots_a_second) {
  for (const std::uint32_t ranks : {1U, 150U, 400U, 1000U, 3000U, 65536U}) {
    std::vector<int> per_second(1000);
    for (std::uint32_t rank = 0; rank < ranks; ++rank) {
      runtime::SnapshotSchedule schedule(10, rank, ranks);
      for (double before = schedule.due_s(); schedule.due_s() < 1000; schedule.advance(before)) {
        if (schedule.due_s() - before > std::max(10.0, ranks / 200.0) + 1e-6)
          BOOST_FAIL("too long a gap");
        before = schedule.due_s();
        ++per_second[static_cast<std::size_t>(before)];
      }
    }
    BOOST_TEST(*std::ranges::max_element(per_second) <= 201);
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace waitscope::test
