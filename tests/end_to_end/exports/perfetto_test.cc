#include <boost/test/unit_test.hpp>
#include <cmath>

#include "tests/end_to_end/exports/foreign_trace.h"
#include "tests/harness/json.h"

namespace waitscope::test {
namespace {

Outcome export_with(const std::string& flags) {
  static const std::string directory = foreign_trace("scorep");
  return shell("waitscope export trace --format perfetto " + flags, directory);
}

Json events(const std::string& flags) { return Json::parse(export_with(flags).out)["traceEvents"]; }

long length_us(const Json& slices) { return std::lround(slices.sum("dur")); }

BOOST_AUTO_TEST_CASE(a_trace_gives_every_slice_arrow_and_reading) {
  const Json all = events("");
  const Json slices = all.where("ph", "X");
  BOOST_TEST(slices.where("name", "omp parallel (solver.c:12)").size() == 4U * kSteps);
  BOOST_TEST(length_us(slices.where("name", "MPI_Wait")) == 31'000 * kSteps);
  BOOST_TEST(slices.where("name", "pack")[0]["args"]["site"].text() == "solver.c:30");
  BOOST_TEST(all.where("ph", "i").only()["name"].text() == "[writing the trace for 15 ms]");
  BOOST_TEST(all.where("ph", "C").size() == 4U * kSteps);

  BOOST_TEST(all.where("ph", "s").size() == std::size_t{kSteps});
  for (const Json& start : all.where("ph", "s").items()) {
    const Json end = all.where("ph", "f").where("id", start["id"].integer()).only();
    BOOST_TEST((start["pid"].integer() == 1 && end["pid"].integer() == 2));
    const double flight_us = end["ts"].number() - start["ts"].number();
    BOOST_TEST((flight_us >= 0 && flight_us <= 2000));
  }
}

BOOST_AUTO_TEST_CASE(the_critical_path_has_a_track_from_init_to_finalize) {
  const Json path = events("").where("ph", "X").where("pid", 3);
  BOOST_TEST(path[0]["ts"].number() == 100'000);
  BOOST_TEST(length_us(path) == 100'000 * kSteps);
  BOOST_TEST(length_us(path.where("name", "rank 0, thread 1")) >= 30'000 * kSteps);
}

BOOST_AUTO_TEST_CASE(a_part_has_only_its_times_and_ranks) {
  const Json part = events("--from 0.16 --to '270 MS' --ranks 1");
  BOOST_TEST(part.where("pid", 1).size() == 0U);
  BOOST_TEST(part.where("ph", "s").size() == 0U);
  BOOST_TEST(length_us(part.where("name", "main")) == 110'000);
  BOOST_TEST(length_us(part.where("name", "MPI_Wait")) == 22'000 + 19'000);
  BOOST_TEST(events("--to 300ms --ranks '0-1, 1'").where("ph", "s").size() == 2U);
}

BOOST_AUTO_TEST_CASE(visits_that_outlast_a_part_come_from_the_outside_in) {
  std::string names;
  for (const Json& slice :
       events("--from 105ms --to 106ms").where("ph", "X").where("tid", 1).items())
    names += slice["name"].text() + ";";
  BOOST_TEST(names == "main;solve;omp parallel (solver.c:12);omp critical (solver.c:14);");
}

BOOST_AUTO_TEST_CASE(each_thread_has_its_own_number_and_a_primary_one_that_of_its_process) {
  const Json threads = events("").where("name", "thread_name");
  BOOST_TEST(threads.size() == 4U);
  for (const Json& thread : threads.items()) {
    BOOST_TEST(threads.where("tid", thread["tid"].integer()).size() == 1U);
    BOOST_TEST((thread["tid"].integer() == thread["pid"].integer()) ==
               (thread["args"]["name"].text() == "thread 0"));
  }
}

BOOST_AUTO_TEST_CASE(the_binned_timeline_keeps_the_critical_path) {
  const Json slices = events("--binned").where("ph", "X");
  BOOST_TEST(slices.where("pid", 1).where("tid", 1).size() == 128U);
  BOOST_TEST(slices.where("name", "MPI").size() > 0U);
  BOOST_TEST(length_us(slices.where("pid", 3)) == 100'000 * kSteps);
}

BOOST_AUTO_TEST_CASE(a_part_that_makes_no_sense_is_refused) {
  for (const std::string flags : {"--from soon", "--from 9", "--from 0.2 --to 0.1", "--ranks 2",
                                  "--ranks 1-0", "--ranks 0-", "--to 1 --binned"}) {
    const Outcome outcome = export_with(flags);
    BOOST_TEST((outcome.status == 2 && outcome.out.empty() &&
                contains(outcome.err, flags.substr(0, flags.find(' ')))),
               flags + ": " + outcome.err);
  }
}

}  // namespace
}  // namespace waitscope::test
