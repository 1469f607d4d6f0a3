#include <boost/test/unit_test.hpp>
#include <cmath>

#include "tests/end_to_end/tracing/traced.h"

namespace waitscope::test {
namespace {

double number_from(const std::string& command, const std::string& directory) {
  return std::stod(shell_or_throw(command, directory).out);
}

double polls_in_profile(const Run& run) {
  return export_json(run.directory)["regions"].where("name", "MPI_Iprobe").sum("visits");
}

double trace_bytes(const Run& run) {
  return number_from("cat traces/*.evt | wc -c", run.directory);
}

double lines_with(const std::string& start, const Run& run) {
  return number_from("otf2-print traces.otf2 | grep -c '^" + start + "' || true", run.directory);
}

void check_cut(const Run& run, double polls) {
  BOOST_TEST(count_of(run.err, "ends early") == 1, run.err);
  BOOST_TEST(polls_in_profile(run) == polls);
  BOOST_TEST(contains(export_json(run.directory)["run"]["notices"].dump(), "ends early"));
  check_prints(run.directory);
  BOOST_TEST(lines_with("ENTER", run) > 1000);
  BOOST_TEST(lines_with("ENTER", run) == lines_with("LEAVE", run));
}

BOOST_AUTO_TEST_CASE(score_foretells_the_size) {
  for (const char* kind :
       {"ping_pong", "halo", "polls", "regions", "locks", "tasks", "untied_tasks", "writes"}) {
    const std::string name = kind;
    const bool sends = name == "ping_pong" || name == "halo";
    const Launch how{.command = mix(kind, name == "regions" ? 3000 : 20'000),
                     .ranks = sends ? 2 : 1,
                     .threads = sends ? 1 : 2};
    const double largest =
        number_from("waitscope score . | awk '$1 == \"ALL\" { print $2 }' | tr -d ,",
                    launch_or_throw(how).directory);
    const double real = trace_bytes(launch_traced(how)) / how.ranks;
    BOOST_TEST(std::abs(largest / real - 1) < 0.1, kind << ": " << largest << " against " << real);
  }
}

BOOST_AUTO_TEST_CASE(full_buffers_go_to_disk_and_leave_a_mark) {
  const auto peak = [](const Run& run) {
    return export_json(run.directory)["ranks"][0]["peak_resident_bytes"].number();
  };
  const auto polling = [](int count) {
    return launch_traced({.command = mix("polls", count),
                          .ranks = 1,
                          .environment = "WAITSCOPE_MEMORY=8M WAITSCOPE_SNAPSHOT=0"});
  };
  const Run run = polling(200'000);
  BOOST_TEST(lines_with("BUFFER_FLUSH", run) > 0);
  BOOST_TEST(lines_with("ENTER.*MPI_Iprobe", run) == 200'000);
  BOOST_TEST(peak(polling(2'000'000)) < peak(run) + 2e6);
  BOOST_TEST(shell_or_throw("ls -A", run.start_directory).out == "run\n");
}

BOOST_AUTO_TEST_CASE(a_file_size_limit_ends_the_trace_alone) {
  // The first is met while the program runs, and the second when OTF2 is written.
  for (const int polls : {1'500'000, 500'000}) {
    const std::string directory = scratch_directory();
    const std::string limit = "WAITSCOPE_TRACE=1 WAITSCOPE_MEMORY=8M prlimit --fsize=9000000";
    const Outcome outcome = shell_or_throw(
        command_line({.command = mix("polls", polls), .ranks = 1, .environment = limit}),
        directory);
    check_cut({outcome, directory, directory + "/run"}, polls);
  }
}

BOOST_AUTO_TEST_CASE(a_full_disk_ends_the_trace_alone, *boost::unit_test::precondition([](auto) {
                       return shell("unshare -rm mount -t tmpfs none .").status == 0;
                     })) {
  const std::string directory = scratch_directory();
  const std::string job = command_line({.command = mix("polls", 1'000'000),
                                        .ranks = 2,
                                        .environment = "WAITSCOPE_TRACE=1 WAITSCOPE_MEMORY=8M"});
  const Outcome outcome = shell_or_throw(
      "mkdir small && unshare -rm bash -ec " +
          quoted("mount -t tmpfs -o size=4m none small; cd small; " + job + "; cp -r run .."),
      directory);
  check_cut({outcome, directory, directory + "/run"}, 2'000'000);
}

BOOST_AUTO_TEST_CASE(a_file_that_takes_the_traces_descriptor_is_left_alone) {
  const Run run = launch_traced(
      {.command = mix("closes_files", 300'000), .ranks = 1, .environment = "WAITSCOPE_MEMORY=8M"});
  BOOST_TEST(number_from("wc -c < own", run.start_directory) == 0);
  BOOST_TEST(contains(run.err, "the program closed its file"), run.err);
  BOOST_TEST(polls_in_profile(run) == 600'000);
  check_prints(run.directory);
}

BOOST_AUTO_TEST_CASE(ranks_that_disagree_about_tracing_still_end) {
  for (const std::string rank : {"0", "1"}) {
    const Run run = launch_or_throw(
        {.command = "sh -c " + quoted("[ $PMI_RANK = " + rank +
                                      " ] && export WAITSCOPE_TRACE=1; exec waitscope run " +
                                      mix("polls", 10)),
         .ranks = 2,
         .attach = Attach::kNone});
    BOOST_TEST(count_of(run.err, "There is no trace") == 1, run.err);
    BOOST_TEST(polls_in_profile(run) == 20);
    BOOST_TEST(!contains(shell_or_throw("ls", run.directory).out, "traces"));
  }
}

Traced with_skewed_clocks(const std::string& skew) {
  const std::string clock = build({.source = "tracing/skewed_clock.c",
                                   .compiler = Compiler::kGcc,
                                   .flags = "-shared -fPIC -lm"});
  return Traced({.command = "sh -c " + quoted("LD_PRELOAD=$LD_PRELOAD:" + clock +
                                              " exec waitscope run " + mix("slow_halo", 100)),
                 .ranks = 4,
                 .environment = "WAITSCOPE_CLOCK=system " + skew,
                 .attach = Attach::kNone});
}

BOOST_AUTO_TEST_CASE(offset_and_drifting_clocks_are_aligned) {
  const Traced traced = with_skewed_clocks("SKEW_OFFSET=1000 SKEW_DRIFT=0.2");
  traced.check_messages_agree();
  BOOST_TEST(traced.trace["pairs"]["paired"].integer() == 800);
  // The last rank's own clock makes it 60% longer.
  const double seconds = 1e-9 * number_from(
                                    "otf2-print -L 3 traces.otf2 | awk '/^ENTER.*MPI_Barrier/ { "
                                    "begin = $3 } /^ENTER.*MPI_Finalize/ { print $3 - begin }'",
                                    traced.run.directory);
  BOOST_TEST(seconds == traced.run.truth("seconds"), boost::test_tools::tolerance(0.15));
}

BOOST_AUTO_TEST_CASE(no_message_arrives_early_on_wandering_clocks) {
  with_skewed_clocks("SKEW_OFFSET=3 SKEW_WANDER=0.002").check_messages_agree();
}

}  // namespace
}  // namespace waitscope::test
