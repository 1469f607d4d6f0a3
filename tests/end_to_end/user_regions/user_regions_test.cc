#include <fmt/core.h>

#include <boost/test/unit_test.hpp>

#include "support/file.h"
#include "tests/harness/json.h"
#include "tests/harness/launch.h"

namespace waitscope::test {
namespace {

std::string include_flag() { return "-I" + quoted(product_prefix() + "/include") + " "; }

struct Profiled {
  explicit Profiled(const Launch& how)
      : run(launch_or_throw(how)), report(export_json(run.directory)) {}

  Json rows(const std::string& name) const { return report["regions"].where("name", name); }
  double visits(const std::string& name) const { return rows(name).sum("visits"); }
  bool notes(const std::string& words) const {
    return contains(report["run"]["notices"].dump(), words);
  }

  // The region's edges lie outside the program's own readings, and it may be held up in between.
  void check_time(const std::string& name, const std::string& truth) const {
    const double time = rows(name).sum("time_s");
    BOOST_TEST(time >= 0.98 * run.truth(truth), name);
    BOOST_TEST(time <= 1.25 * run.truth(truth) + 0.025, name);
  }

  Run run;
  Json report;
};

// Whatever the marks, the program's MPI and OpenMP calls are all there.
Profiled marked(const std::string& how, int parallel_regions, const std::string& environment = "") {
  const std::string program = build({"user_regions/marked.c", true, true, {}, include_flag()});
  Profiled profiled({program + " " + how, 1, 2, environment});
  BOOST_TEST(profiled.visits("MPI_Barrier") == 5);
  BOOST_TEST(profiled.rows("MPI_Barrier").sum("time_s") > 0);
  BOOST_TEST(profiled.visits("omp parallel") == 2 * parallel_regions);
  return profiled;
}

Profiled instrumented(Compiler compiler, const std::string& filter = "") {
  const std::string path = scratch_directory() + "/filter";
  write_file(path, filter);
  return Profiled({.command = build({"user_regions/instrumented.cc", false, true, compiler,
                                     include_flag() + "-finstrument-functions"}),
                   .environment = "WAITSCOPE_FILTER=" + path});
}

boost::test_tools::assertion_result has_ittapi(boost::unit_test::test_unit_id) {
  return !environment_or("TEST_CONDA", "").empty();
}

}  // namespace

BOOST_AUTO_TEST_SUITE(user_regions)

BOOST_AUTO_TEST_CASE(regions_have_their_visits_times_sites_and_scores) {
  const Profiled profiled = marked("nested", 6);
  BOOST_TEST(profiled.visits("phase number 1") == 3);
  BOOST_TEST(profiled.visits("team") == 2);
  profiled.check_time("phase number 0", "even");
  profiled.check_time("phase number 1", "odd");
  BOOST_TEST(profiled.rows("outer").only()["function"].text() == "nested");
  BOOST_TEST(profiled.rows("outer").only()["line"].integer() == 11);
  BOOST_TEST(profiled.report["user_regions"].where("name", "outer").only()["score"].number() > 0);
  BOOST_TEST(!profiled.notes("User regions"));
}

BOOST_AUTO_TEST_CASE(overlapping_regions_keep_their_times_and_get_a_notice) {
  const Profiled profiled = marked("overlapping", 5);
  BOOST_TEST(profiled.visits("second") == 1);
  profiled.check_time("first", "first");
  profiled.check_time("second", "second");
  BOOST_TEST(profiled.notes("overlap"));
}

BOOST_AUTO_TEST_CASE(unbalanced_regions_get_notices_and_damage_nothing) {
  const Profiled profiled = marked("unbalanced", 6);
  BOOST_TEST(profiled.visits("left open") == 40002);
  BOOST_TEST(profiled.visits("omp barrier") >= 2);
  for (const char* words :
       {"where it was not open", "more often than ended", "did not begin", "500"}) {
    BOOST_TEST(profiled.notes(words), words);
  }
}

BOOST_AUTO_TEST_CASE(all_ways_to_pause_are_one_switch) {
  const Profiled profiled = marked("pauses", 5, "WAITSCOPE_PAUSED=on");
  BOOST_TEST(profiled.visits("in pause") == 0);
  BOOST_TEST(profiled.visits("MPI_Bcast") == 0);
  BOOST_TEST(!contains(profiled.report["hotspots"].dump(), "unseen"));
  BOOST_TEST(profiled.report["run"]["paused_s"].number() > 0.085);
  profiled.check_time("around pauses", "measured");
}

BOOST_AUTO_TEST_CASE(the_guard_and_the_fortran_module_need_no_library_with_or_without_pie) {
  for (const std::string flags : {"-fPIE -pie", "-fno-pie -no-pie -O0"}) {
    for (const auto& [source, name, line] :
         {std::tuple("guarded.cc", "attempt", 6), {"marked.f90", "step", 7}}) {
      const std::string program =
          build({std::string("user_regions/") + source, false, false, Compiler::kGcc,
                 include_flag() + flags + " -Wall -Werror"});
      BOOST_TEST(shell(program).status == 0);
      const Profiled profiled({program});
      BOOST_TEST(profiled.rows(name).where("line", line).sum("visits") == 3, source << flags);
      BOOST_TEST(profiled.visits(name) == 3, source << flags);
      BOOST_TEST(!profiled.notes("User regions"));
    }
  }
}

BOOST_AUTO_TEST_CASE(itt_tasks_frames_and_pauses_work_unchanged,
                     *boost::unit_test::precondition(has_ittapi)) {
  const std::string flags = fmt::format("-idirafter {0}/include {0}/lib/libittnotify.a",
                                        environment_or("TEST_CONDA", ""));
  const Profiled profiled({build({"user_regions/itt.c", false, true, {}, flags}), 0, 2});
  for (const char* name : {"solver", "outer task", "inner task"})
    BOOST_TEST(profiled.visits(name) == 3, name);
  BOOST_TEST(profiled.visits("first") + profiled.visits("second") == 2);
  profiled.check_time("inner task", "inner");
  BOOST_TEST(profiled.report["user_regions"].size() == 5U);
  BOOST_TEST(!profiled.notes("User regions"));
}

BOOST_AUTO_TEST_CASE(instrumented_functions_are_counted_exactly_also_once_throttled) {
  for (const Compiler compiler : {Compiler::kGcc, Compiler::kClang}) {
    const Profiled profiled = instrumented(compiler);
    BOOST_TEST(profiled.visits("tiny") == 200000);
    BOOST_TEST(profiled.visits("fibonacci") == 21891);
    BOOST_TEST(profiled.visits("thrower") == 600);
    BOOST_TEST(profiled.visits("jumper") == 600);
    BOOST_TEST(profiled.visits("slow") == 5);
    BOOST_TEST(profiled.visits("timed") == 1);
    profiled.check_time("slow", "slow");
    profiled.check_time("timed", "slow");
    BOOST_TEST((profiled.notes("stopped being timed") && profiled.notes("tiny") &&
                !profiled.notes("slow")));
    BOOST_TEST(!profiled.notes("User regions"));
  }
}

BOOST_AUTO_TEST_CASE(signal_handlers_and_callbacks_of_mpi_open_no_regions) {
  const Profiled profiled({.command = build({.source = "user_regions/interrupted.c",
                                             .mpi = true,
                                             .flags = "-finstrument-functions"}),
                           .ranks = 1});
  BOOST_TEST(profiled.visits("MPI_Comm_rank") == 1000000);
  BOOST_TEST(profiled.visits("everywhere") == 1);
  BOOST_TEST(profiled.visits("on_alarm") + profiled.visits("add") == 0);
}

BOOST_AUTO_TEST_CASE(a_filter_leaves_out_functions_files_and_regions) {
  const Profiled profiled = instrumented(
      Compiler::kGcc,
      "SCOREP_FILE_NAMES_BEGIN EXCLUDE */truth.h SCOREP_FILE_NAMES_END\n"
      "SCOREP_REGION_NAMES_BEGIN EXCLUDE fib* timed MANGLED _Z4tinyv SCOREP_REGION_NAMES_END");
  for (const char* name : {"tiny", "fibonacci", "timed", "tell_truth"})
    BOOST_TEST(profiled.visits(name) == 0, name);
  BOOST_TEST(profiled.visits("slow") == 5);
}

BOOST_AUTO_TEST_CASE(a_mistake_in_the_filter_costs_one_warning) {
  const Profiled profiled =
      instrumented(Compiler::kGcc, "SCOREP_REGION_NAMES_BEGIN\nEXLUDE tiny\n");
  BOOST_TEST(count_of(profiled.run.err, "filter, line 2") >= 1);
  BOOST_TEST(count_of(profiled.run.err, "warning") == 1);
  BOOST_TEST(profiled.visits("tiny") == 200000);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace waitscope::test
