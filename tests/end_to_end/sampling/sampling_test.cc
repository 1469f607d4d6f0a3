#include <fmt/core.h>

#include <boost/test/unit_test.hpp>

#include "tests/end_to_end/sampling/hotspots.h"
#include "tests/harness/launch.h"

namespace waitscope::test {
namespace {

const Json& shares() {
  static const Json report = export_json(
      launch_or_throw(
          {.command = build({"sampling/shares.cc", false, true, {}, "-ltbb"}), .threads = 2})
          .directory);
  return report;
}

std::string hazards_program() {
  std::string flags = "-rdynamic -Wl,-rpath,'$ORIGIN' ";
#if defined(__x86_64__)
  flags += quoted(project_file("tests/programs/sampling/bad_tables.S"));
#endif
  return build({.source = "sampling/hazards.cc", .compiler = Compiler::kGcc, .flags = flags});
}

Run survive(const std::string& hazards, int rate = 10'000) {
  const Run run = launch_or_throw({.command = hazards_program() + " " + hazards,
                                   .environment = fmt::format("WAITSCOPE_SAMPLING={}", rate)});
  BOOST_TEST(run.out.ends_with("unharmed\n"));
  BOOST_TEST(!contains(run.err, "warning"), run.err);
  return run;
}

Json report_of(const std::string& hazards) { return export_json(survive(hazards).directory); }

}  // namespace

BOOST_AUTO_TEST_SUITE(sampling)

BOOST_AUTO_TEST_CASE(a_three_to_one_split_reads_within_three_points) {
  const double heavy = self_seconds(shares(), "heavy");
  const double light = self_seconds(shares(), "inlined_light");
  BOOST_TEST(std::abs(heavy / (heavy + light) - 0.75) < 0.03);
  BOOST_TEST(heavy == 0.6, boost::test_tools::tolerance(0.15));
  BOOST_TEST(path_to(shares(), "inlined_light") == "main light inlined_light");
  BOOST_TEST(self_seconds(shares(), "[off the processor]") > 0.15);
  BOOST_TEST(shares()["sampling"]["cut_share"].number() < 0.02);
}

BOOST_AUTO_TEST_CASE(every_kind_of_thread_is_sampled) {
  BOOST_TEST(self_seconds(shares(), "on_team") > 0.14);
  BOOST_TEST(self_seconds(shares(), "on_tbb_thread") > 0.14);
  BOOST_TEST(self_seconds(shares(), "on_masked_thread") > 0.06);
}

BOOST_AUTO_TEST_CASE(workers_sit_under_the_fork_and_their_spinning_is_no_hotspot) {
  BOOST_TEST(path_to(shares(), "on_team").starts_with("main fork_team omp parallel"));
  BOOST_TEST(shares()["paths"].dump().find("kmp") == std::string::npos);
  BOOST_TEST(!contains(shares()["modules"].dump(), "libomp"));
}

BOOST_AUTO_TEST_CASE(calls_that_hold_locks_and_generated_code_are_safe) {
  BOOST_TEST(report_of("locks jit")["sampling"]["samples"].integer() > 20);
}

BOOST_AUTO_TEST_CASE(no_wait_is_interrupted_and_errno_is_kept) {
  BOOST_TEST(self_seconds(report_of("waits"), "waits") > 0.05);
}

BOOST_AUTO_TEST_CASE(deep_stacks_are_cut_and_counted_also_after_exec) {
  const Json report = report_of("replace_self");
  BOOST_TEST(self_seconds(report, "descend") > 0.05);
  BOOST_TEST(report["sampling"]["cut_share"].number() > 0.7);
}

BOOST_AUTO_TEST_CASE(small_stacks_short_threads_and_other_stacks_are_sampled) {
  const Json report = report_of("small_stack churn other_stacks");
  BOOST_TEST(self_seconds(report, "near_stack_end") > 0.05);
  BOOST_TEST(report["sampling"]["samples"].integer() > 20);
  BOOST_TEST(self_seconds(report, "on_fiber") > 0.02);
  BOOST_TEST(path_to(report, "in_handler").starts_with("main other_stacks"));
}

#if defined(__x86_64__)
BOOST_AUTO_TEST_CASE(wrong_unwind_tables_cut_the_stack_and_keep_the_function) {
  const Json report = report_of("bad_tables");
  for (const char* function :
       {"without_table", "with_wild_return_address", "with_wild_frame", "with_endless_callers"}) {
    BOOST_TEST(self_seconds(report, function) > 0.02, function);
  }
  BOOST_TEST(report["sampling"]["cut_share"].number() > 0.8);
}
#endif

BOOST_AUTO_TEST_CASE(the_program_keeps_its_handlers_timers_and_children) {
  const Json report = report_of("own_profiler children reset_handlers");
  BOOST_TEST(self_seconds(report, "own_profiler") > 0.05);
  BOOST_TEST(self_seconds(report, "reset_handlers") > 0.05);
}

BOOST_AUTO_TEST_CASE(a_handler_for_our_signal_gets_only_the_programs_own) {
  BOOST_TEST(self_seconds(report_of("own_urgent_handler"), "own_urgent_handler") > 0.05);
}

BOOST_AUTO_TEST_CASE(a_rate_of_zero_leaves_the_hotspots_unmeasured) {
  BOOST_TEST(export_json(survive("recursion", 0).directory)["hotspots"].is_null());
}

BOOST_AUTO_TEST_CASE(a_library_at_an_unloaded_ones_address_gets_its_own_time) {
  for (const char* name : {"first", "second"}) {
    const std::string flags = fmt::format("-shared -fPIC -DNAME=in_{}", name);
    shell_or_throw(fmt::format("cp {} $(dirname {})/lib{}.so",
                               build({.source = "sampling/plugin.c", .flags = flags}),
                               hazards_program(), name));
  }
  const Json report = report_of("swap_libraries");
  BOOST_TEST(self_seconds(report, "in_first") == 0.1, boost::test_tools::tolerance(0.5));
  BOOST_TEST(self_seconds(report, "in_second") == 0.3, boost::test_tools::tolerance(0.25));
}

BOOST_AUTO_TEST_CASE(a_soak_of_all_hazards_at_the_highest_rate_ends_cleanly) {
  const Json report = report_of(
      "jit locks churn waits bad_tables recursion children small_stack other_stacks own_profiler");
  BOOST_TEST(report["run"]["complete"].boolean());
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace waitscope::test
