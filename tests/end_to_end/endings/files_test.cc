#include <boost/test/unit_test.hpp>

#include "tests/end_to_end/endings/programs.h"

namespace waitscope::test {
namespace {

void check_one_whole_report(const Run& run) {
  BOOST_TEST(run.status == 0, run.err);
  BOOST_TEST(count_of(listing(run.start_directory), "run") == 1);
  BOOST_TEST(listing(run.directory) == kFinishedListing);
  BOOST_TEST(export_json(run.directory)["run"]["complete"].boolean());
}

}  // namespace

BOOST_AUTO_TEST_SUITE(the_run_and_its_files)

BOOST_AUTO_TEST_CASE(a_run_that_ends_well_leaves_three_files_and_a_short_summary) {
  const Run run =
      launch({.command = ending("well 0.2"), .ranks = 3, .environment = "WAITSCOPE_SNAPSHOT=0.05"});
  check_one_whole_report(run);
  BOOST_TEST(count_of(run.out, "\n") == 1);
  BOOST_TEST(count_of(run.err, "\n") <= 15);
  BOOST_TEST(contains(run.err, "run/report.html"));
}

BOOST_AUTO_TEST_CASE(finalize_from_atexit_gives_one_whole_report) {
  const Run run = launch({.command = ending("atexit"), .ranks = 2});
  check_one_whole_report(run);
  BOOST_TEST(!contains(run.err, "warning"), run.err);
}

BOOST_AUTO_TEST_CASE(children_and_threads_do_not_disturb_the_one_report) {
  for (const std::string how : {"children", "sigchld", "busy-thread"}) {
    BOOST_TEST_CONTEXT(how) {
      const Run run = launch({.command = family(how)});
      check_one_whole_report(run);
      BOOST_TEST(run.out == (how == "children" ? "alone\n" : "") + how + "\n");
    }
  }
}

BOOST_AUTO_TEST_CASE(a_process_still_ends_after_pthread_exit_in_main) {
  const std::string program = build({.source = "endings/family.c"});
  check_one_whole_report(launch({.command = program + " pthread-exit", .timeout_s = 20}));
}

BOOST_AUTO_TEST_CASE(exit_from_a_handler_that_interrupted_malloc_neither_hangs_nor_crashes) {
  const std::string program = build({.source = "endings/family.c"});
  for (int round = 0; round < 20; ++round) {
    BOOST_REQUIRE(launch_or_throw({.command = program + " exit-in-handler", .timeout_s = 20}).out ==
                  "exit-in-handler\n");
  }
}

BOOST_AUTO_TEST_CASE(a_library_may_use_threads_before_and_after_the_tool) {
  const std::string library =
      build({.source = "endings/early_library.c", .openmp = true, .flags = "-shared -fPIC"});
  const std::string program = build(
      {.source = "endings/family.c", .openmp = true, .flags = "-Wl,--no-as-needed " + library});
  const Run run = launch({.command = program + " alone"});
  check_one_whole_report(run);
  BOOST_TEST(export_json(run.directory)["regions"].where("name", "omp parallel").sum("visits") ==
             6);
}

BOOST_AUTO_TEST_CASE(a_start_up_script_gives_the_report_of_the_program) {
  const Run run = launch({.command = "bash -c " + quoted("dirname /a/b | grep a; " +
                                                         family("alone") + "; date; exit")});
  check_one_whole_report(run);
  BOOST_TEST(export_json(run.directory)["regions"].where("name", "omp parallel").sum("visits") ==
             2);
}

BOOST_AUTO_TEST_CASE(chdir_and_decimal_commas_change_nothing) {
  const std::string locales = scratch_directory();
  shell_or_throw("localedef -i de_DE -f ISO-8859-1 ./de_DE", locales);
  const Run run = launch({.command = ending("elsewhere"),
                          .ranks = 2,
                          .environment = "LC_ALL=de_DE WAITSCOPE_SNAPSHOT=0.5 LOCPATH=" + locales});
  check_one_whole_report(run);
  BOOST_TEST(!contains(run.err, "warning"), run.err);
}

BOOST_AUTO_TEST_CASE(a_file_that_has_the_number_of_standard_error_stays_untouched) {
  const Run run = launch({.command = ending("closed-streams")});
  check_one_whole_report(run);
  BOOST_TEST(shell_or_throw("cat own-file", run.start_directory).out == "");
}

BOOST_AUTO_TEST_CASE(jobs_started_together_get_a_directory_each) {
  const std::string directory = scratch_directory();
  shell_or_throw("for job in 1 2 3 4; do waitscope run " + family("alone") + " & done; wait",
                 directory);
  BOOST_TEST(shell_or_throw("ls waitscope-family-*/profile.wsp | wc -l", directory).out == "4\n");
}

BOOST_AUTO_TEST_CASE(files_that_the_tool_did_not_make_are_left_alone) {
  const std::string directory = scratch_directory();
  shell_or_throw(
      "mkdir run run-2 run-3; echo mine | tee run/report.txt run-2/README.txt run-3/data",
      directory);
  const Outcome outcome = shell_or_throw(command_line({.command = family("alone")}), directory);
  BOOST_TEST(contains(outcome.err, "this run goes to run-3"), outcome.err);
  BOOST_TEST(shell_or_throw("cat run/* run-2/* run-3/data", directory).out == "mine\nmine\nmine\n");
  BOOST_TEST(listing(directory + "/run-3") == std::string("data ") + kFinishedListing);
}

BOOST_AUTO_TEST_CASE(an_unwritable_directory_costs_one_warning) {
  const Run run = launch_or_throw(
      {.command = ending("well"), .ranks = 2, .environment = "WAITSCOPE_DIR=/proc/none/run"});
  BOOST_TEST(count_of(run.err, "warning") == 1, run.err);
  BOOST_TEST(contains(run.err, "Cannot write to /proc/none/run"), run.err);
  BOOST_TEST(contains(run.err, "core"), run.err);
}

BOOST_AUTO_TEST_CASE(a_bad_variable_costs_one_warning_for_the_job) {
  const Run run =
      launch({.command = ending("well"), .ranks = 3, .environment = "WAITSCOPE_METRIC=ipc"});
  check_one_whole_report(run);
  BOOST_TEST(count_of(run.err, "did you mean WAITSCOPE_METRICS?") == 1, run.err);
}

BOOST_AUTO_TEST_CASE(ranks_with_different_settings_give_one_report) {
  const std::string script =
      "[ $PMI_RANK = 1 ] && export WAITSCOPE_DIR=other WAITSCOPE_SAMPLING=0 WAITSCOPE_MEMORY=x; "
      "exec " +
      ending("well");
  const Run run = launch({.command = "bash -c " + quoted(script), .ranks = 2});
  check_one_whole_report(run);
  BOOST_TEST(count_of(run.err, "WAITSCOPE_MEMORY") == 1, run.err);
}

BOOST_AUTO_TEST_CASE(without_merging_only_some_ranks_need_the_tool) {
  const std::string script =
      "[ $PMI_RANK = 1 ] || tool='waitscope run --merge=off'; exec $tool " + ending("well 0.05");
  const Run run = launch_or_throw(
      {.command = "bash -c " + quoted(script), .ranks = 3, .attach = Attach::kNone});
  BOOST_TEST(count_of(run.err, "waitscope report run") == 1, run.err);
  BOOST_TEST(listing(run.directory + "/snapshots") == "job rank-0.wsp rank-2.wsp\n");
  BOOST_TEST(export_json(run.directory)["regions"].where("name", "MPI_Barrier").sum("visits") == 2);
}

BOOST_AUTO_TEST_CASE(the_rest_of_the_environment_is_not_recorded) {
  const Run run = launch_or_throw(
      {.command = ending("well"),
       .ranks = 2,
       .environment = "API_TOKEN=hunter2 SLURM_JWT=hunter2 OMP_SCHEDULE=guided,77"});
  const std::string all =
      export_json(run.directory).dump() + shell_or_throw("cat report.*", run.directory).out;
  BOOST_TEST(contains(all, "guided,77"));
  BOOST_TEST(!contains(all, "hunter2"));
}

BOOST_AUTO_TEST_CASE(a_missing_cut_or_foreign_profile_gets_an_error) {
  const Run run = launch_or_throw({.command = family("alone")});
  shell_or_throw("mkdir empty; head -c -9 run/profile.wsp > cut.wsp", run.start_directory);
  for (const auto& [path, cause] : {std::pair{"absent", "No such file"},
                                    {"empty", "not a run directory"},
                                    {"cut.wsp", "cut short"},
                                    {"run/report.txt", "not a Waitscope profile"}}) {
    const Outcome outcome = shell(std::string("waitscope report ") + path, run.start_directory);
    BOOST_TEST(outcome.status == 2);
    BOOST_TEST(contains(outcome.err, cause), outcome.err);
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace waitscope::test
