#include <boost/test/unit_test.hpp>

#include "tests/end_to_end/endings/programs.h"

namespace waitscope::test {
namespace {

Run launch_with_fault(const std::string& fault) {
  const std::string library = build({.source = "endings/faults.c", .flags = "-shared -fPIC"});
  const std::string script =
      fmt::format("LD_PRELOAD=$LD_PRELOAD:{} exec {}", library, ending("well"));
  const Run run = launch(
      {.command = "bash -c " + quoted(script), .ranks = 2, .environment = fault, .timeout_s = 60});
  BOOST_TEST(run.status == 0, fault << ": " << run.err);
  BOOST_TEST(run.out.starts_with("worked"), fault);
  return run;
}

double barrier_visits(const Run& run) {
  return export_json(run.directory)["regions"].where("name", "MPI_Barrier").sum("visits");
}

}  // namespace

BOOST_AUTO_TEST_SUITE(faults_in_the_tool)

BOOST_AUTO_TEST_CASE(a_full_disk_costs_one_warning_and_the_summary_is_still_printed) {
  for (const std::string fault : {"FAULT=write", "FAULT=write FAULT_FROM=2"}) {
    const Run run = launch_with_fault(fault);
    BOOST_TEST(count_of(run.err, "warning") == 1, run.err);
    BOOST_TEST(contains(run.err, "No space left on device"), run.err);
    BOOST_TEST(contains(run.err, "core"), run.err);
    BOOST_TEST(shell("find . -name '*.pending'", run.directory).out == "");
  }
}

BOOST_AUTO_TEST_CASE(a_full_disk_on_another_rank_loses_nothing) {
  BOOST_TEST(
      barrier_visits(launch_with_fault("FAULT=write FAULT_RANK=1 WAITSCOPE_SNAPSHOT=0.001")) == 2);
}

BOOST_AUTO_TEST_CASE(a_failed_write_of_the_profile_leaves_whole_snapshots) {
  BOOST_TEST(barrier_visits(launch_with_fault(
                 "FAULT=write FAULT_RANK=0 FAULT_TO=0 WAITSCOPE_SNAPSHOT=0")) == 2);
}

BOOST_AUTO_TEST_CASE(failed_allocations_never_reach_the_program) {
  for (const char* ranks : {"", "FAULT_RANK=1"}) {
    // While the library loads, C++ has no reserve for exceptions yet, so one failure is the most.
    for (const int call : {5, 40}) {
      launch_with_fault(fmt::format("FAULT=malloc FAULT_FROM={0} FAULT_TO={0} {1}", call, ranks));
    }
    for (int first = 200; first < 2000; first = first * 3 / 2) {
      launch_with_fault(fmt::format("FAULT=malloc FAULT_FROM={} {}", first, ranks));
    }
    for (const int first : {0, 1, 2, 4, 7})
      launch_with_fault(fmt::format("FAULT=mmap FAULT_FROM={} {}", first, ranks));
  }
}

BOOST_AUTO_TEST_CASE(one_failed_allocation_at_the_end_loses_no_rank) {
  for (int call = 300; call < 1500; call += 300) {
    const Run run =
        launch_with_fault(fmt::format("FAULT=malloc FAULT_FROM={0} FAULT_TO={0}", call));
    BOOST_TEST(barrier_visits(run) == 2, call);
  }
}

BOOST_AUTO_TEST_CASE(a_program_that_has_used_up_its_descriptors_gets_its_report) {
  const Run run = launch_or_throw({.command = ending("no-descriptors"), .ranks = 2});
  BOOST_TEST(listing(run.directory) == kFinishedListing);
}

BOOST_AUTO_TEST_CASE(a_crash_while_reporting_leaves_the_profile_and_the_exit_status) {
  const std::string prefix = scratch_directory();
  shell_or_throw(fmt::format("mkdir bin lib; cp {}/lib/libwaitscope.so lib; chmod +x $(printf "
                             "'#!/bin/sh\\nkill -SEGV $$\\n' > bin/waitscope; echo bin/waitscope)",
                             product_prefix()),
                 prefix);
  const Run run = launch_or_throw({.command = ending("well"),
                                   .ranks = 2,
                                   .environment = "LD_PRELOAD=" + prefix + "/lib/libwaitscope.so",
                                   .attach = Attach::kNone});
  BOOST_TEST(contains(run.err, "waitscope report run"), run.err);
  BOOST_TEST(barrier_visits(run) == 2);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace waitscope::test
