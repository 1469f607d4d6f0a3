#include <boost/test/unit_test.hpp>

#include "tests/end_to_end/tracing/traced.h"

namespace waitscope::test {
namespace {

Traced checked(const std::string& source, int ranks, const std::string& arguments = "") {
  Traced traced({.command = build({.source = "mpi/" + source, .mpi = true}) + " " + arguments,
                 .ranks = ranks});
  traced.check_regions_agree();
  traced.check_messages_agree();
  return traced;
}

double bytes_of(const Traced& traced, std::initializer_list<const char*> functions) {
  double bytes = 0;
  for (const char* function : functions) {
    const Json regions = traced.profile["regions"].where("name", function);
    bytes += regions.sum("bytes_sent") + regions.sum("bytes_received");
  }
  return bytes;
}

void check_all_paired(const Traced& traced) {
  BOOST_TEST(traced.trace["pairs"]["unpaired"].integer() == 0);
  BOOST_TEST(traced.trace["pairs"]["unequal"].integer() == 0);
  BOOST_TEST(traced.trace["open_requests"].integer() == 0);
}

BOOST_AUTO_TEST_CASE(every_kind_of_message_has_both_ends) {
  const Traced traced = checked("point_to_point.c", 3);
  BOOST_TEST(traced.trace["pairs"]["unpaired"].integer() == 0);
  BOOST_TEST(traced.records("MpiRequestCancelled") > 0);
  BOOST_TEST(traced.records("MpiIsend") == traced.records("MpiIsendComplete"));
}

BOOST_AUTO_TEST_CASE(random_traffic_pairs_up) {
  for (int seed = 1; seed <= 3; ++seed) {
    check_all_paired(checked("random_traffic.c", 1 + seed, std::to_string(seed)));
  }
}

BOOST_AUTO_TEST_CASE(threads_complete_each_others_requests) {
  BOOST_TEST(checked("threads.c", 1).trace["open_requests"].integer() == 0);
}

BOOST_AUTO_TEST_CASE(collectives_have_their_communicators_and_bytes) {
  const Traced traced = checked("collectives.c", 3);
  BOOST_TEST(traced.trace["bytes"]["GATHERV"].number() == bytes_of(traced, {"MPI_Gatherv"}));
  BOOST_TEST(traced.records("NonBlockingCollectiveComplete") > 0);
  BOOST_TEST(traced.trace["open_requests"].integer() == 0);
  BOOST_TEST(contains(shell_or_throw("otf2-print -G traces.otf2", traced.run.directory).out,
                      "both sides"));
}

BOOST_AUTO_TEST_CASE(windows_and_files_have_their_bytes) {
  const Traced traced = checked("windows_and_files.c", 2);
  BOOST_TEST(traced.trace["bytes"]["rma"].number() ==
             bytes_of(traced, {"MPI_Put", "MPI_Rput", "MPI_Get", "MPI_Rget", "MPI_Accumulate",
                               "MPI_Get_accumulate", "MPI_Fetch_and_op", "MPI_Compare_and_swap"}));
  BOOST_TEST(traced.records("RmaCollectiveEnd") ==
             traced.profile["regions"].where("name", "MPI_Win_fence").sum("visits"));
  BOOST_TEST(traced.records("RmaWinCreate") == traced.records("RmaWinDestroy"));
  BOOST_TEST(traced.trace["bytes"]["(MPI files)"].number() > 0);
}

Traced odd_matches(const std::string& kind) {
  return Traced({.command = build({.source = "tracing/odd_matches.c", .mpi = true}) + " " + kind,
                 .ranks = 2});
}

BOOST_AUTO_TEST_CASE(receives_that_are_freed_or_fail_keep_later_messages_paired) {
  const Traced traced = odd_matches("lost");
  BOOST_TEST(traced.trace["pairs"]["paired"].integer() == 2);
  BOOST_TEST(traced.trace["pairs"]["unequal"].integer() == 0);
  BOOST_TEST(traced.profile["run"]["waits_are_exact"].boolean());
}

BOOST_AUTO_TEST_CASE(a_lost_receive_with_a_wildcard_leaves_the_estimates) {
  BOOST_TEST(!odd_matches("lost_wildcard").profile["run"]["waits_are_exact"].boolean());
}

BOOST_AUTO_TEST_CASE(persistent_collectives_may_start_in_different_orders) {
  BOOST_TEST(odd_matches("persistent").profile["run"]["waits_are_exact"].boolean());
}

BOOST_AUTO_TEST_CASE(a_pause_on_one_rank_keeps_later_messages_paired) {
  const Traced traced({.command = mix("lone_pause", 20), .ranks = 2, .threads = 2});
  traced.check_messages_agree();
  BOOST_TEST(traced.records("MeasurementOnOff") == 2);
  BOOST_TEST(traced.records("ThreadFork") == 1);
  BOOST_TEST(traced.trace["regions"].where("name", "MPI_Allreduce").sum("visits") == 4 * 20 + 7);
  BOOST_TEST(traced.trace["pairs"]["paired"].integer() == 8 * 20);
  BOOST_TEST(traced.trace["pairs"]["unpaired"].integer() == 4 * 7);
  BOOST_TEST(traced.trace["pairs"]["unequal"].integer() == 0);
}

}  // namespace
}  // namespace waitscope::test
