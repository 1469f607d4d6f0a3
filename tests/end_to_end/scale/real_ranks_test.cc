#include <fmt/core.h>

#include <boost/test/unit_test.hpp>
#include <cstdlib>

#include "tests/harness/json.h"
#include "tests/harness/launch.h"

namespace waitscope::test {
namespace {

constexpr int kSteps = 3;
constexpr int kThreads = 2;
constexpr int kIntBytes = 4;

Launch ring_of(int ranks) {
  return {.command = build({.source = "scale/ring.c", .mpi = true, .openmp = true}),
          .ranks = ranks,
          .threads = kThreads,
          .environment = "OMP_WAIT_POLICY=passive",
          .timeout_s = 280};
}

void check_totals(const Json& report, int ranks) {
  const auto total = [&](const char* region, const char* figure) {
    return report["regions"].where("name", region).sum(figure);
  };
  BOOST_TEST(report["run"]["complete"].boolean());
  BOOST_TEST(report["run"]["ranks"].integer() == ranks);
  BOOST_TEST(report["run"]["threads"].integer() == ranks * kThreads);
  for (const char* region : {"MPI_Isend", "MPI_Irecv", "MPI_Waitall", "MPI_Allreduce"}) {
    BOOST_TEST(total(region, "visits") == ranks * kSteps, region);
  }
  BOOST_TEST(total("omp parallel", "visits") == ranks * kSteps * kThreads);
  BOOST_TEST(total("MPI_Barrier", "visits") == 1);
  const int ring_bytes = kSteps * kIntBytes * ranks * (ranks + 1) / 2;
  BOOST_TEST(total("MPI_Isend", "bytes_sent") == ring_bytes);
  BOOST_TEST(total("MPI_Irecv", "bytes_received") == ring_bytes);
  BOOST_TEST(total("MPI_Allreduce", "bytes_sent") == ranks * kSteps * kIntBytes);
  BOOST_TEST(total("MPI_Bcast", "bytes_received") == (ranks - 2) * 2 * kIntBytes);
  BOOST_TEST(report["communicators"].where("created_by", "MPI_Comm_split").sum("size") == ranks);

  BOOST_REQUIRE(report["messages"].size() == static_cast<std::size_t>(ranks));
  for (int rank = 0; rank < ranks; ++rank) {
    const Json pair = report["messages"].where("from", rank).only();
    BOOST_TEST(pair["to"].integer() == (rank + 1) % ranks);
    BOOST_TEST(pair["count"].integer() == kSteps);
    BOOST_TEST(pair["bytes"].integer() == kSteps * kIntBytes * (rank + 1));
  }
}

void check_trace(const Run& run, int ranks) {
  const std::string events = shell_or_throw("otf2-print -Werror traces.otf2", run.directory).out;
  BOOST_TEST(count_of(events, "\nMPI_ISEND ") == ranks * kSteps);
  BOOST_TEST(count_of(events, "\nMPI_IRECV ") == ranks * kSteps);
  BOOST_TEST(count_of(events, "\nTHREAD_TEAM_BEGIN ") == ranks * kSteps * kThreads);
  BOOST_TEST(count_of(events, "\nENTER ") == count_of(events, "\nLEAVE "));
}

void check_ring(int ranks) {
  check_totals(export_json(launch_or_throw(ring_of(ranks)).directory), ranks);
}

std::string mpiexec_on_hosts() { return project_file("tests/programs/scale/mpiexec_on_hosts"); }

boost::test_tools::assertion_result can_make_hosts(boost::unit_test::test_unit_id) {
  const Outcome tried = shell(mpiexec_on_hosts() + " --can-make-hosts", scratch_directory());
  boost::test_tools::assertion_result result(tried.status == 0);
  result.message() << "this user may not make namespaces here: " << tried.err;
  if (!result) fmt::print("The tests on several hosts are skipped: {}", result.message().str());
  return result;
}

Run launch_on_hosts(Launch how) {
  how.environment += " UCX_TLS=self,tcp";
  how.timeout_s = 60;
  setenv("TEST_MPIEXEC", mpiexec_on_hosts().c_str(), 1);
  const std::shared_ptr<void> restore(nullptr, [](void*) { unsetenv("TEST_MPIEXEC"); });
  return launch_or_throw(how);
}

}  // namespace

BOOST_AUTO_TEST_CASE(totals_of_4_ranks_are_exact) { check_ring(4); }
BOOST_AUTO_TEST_CASE(totals_of_16_ranks_are_exact) { check_ring(16); }
BOOST_AUTO_TEST_CASE(totals_of_64_ranks_are_exact) { check_ring(64); }

BOOST_AUTO_TEST_CASE(a_trace_of_64_ranks_holds_every_event) {
  Launch how = ring_of(64);
  how.environment += " WAITSCOPE_TRACE=1";
  const Run run = launch_or_throw(how);
  check_totals(export_json(run.directory), 64);
  check_trace(run, 64);
}

BOOST_AUTO_TEST_CASE(totals_over_several_hosts_are_exact,
                     *boost::unit_test::precondition(can_make_hosts)) {
  Launch how = ring_of(6);
  how.command = fmt::format("sh -c 'LD_PRELOAD=$LD_PRELOAD:{} exec {}'",
                            build({.source = "scale/no_disconnect.c", .flags = "-shared -fPIC"}),
                            how.command);
  for (const bool is_traced : {false, true}) {
    if (is_traced) how.environment += " WAITSCOPE_TRACE=1 WAITSCOPE_CLOCK=system";
    const Run run = launch_on_hosts(how);
    const Json report = export_json(run.directory);
    check_totals(report, 6);
    for (int rank = 0; rank < 6; ++rank) {
      BOOST_TEST(report["ranks"][rank]["host"].text() == fmt::format("host{}", rank % 3 + 1));
    }
    // The hosts' clocks are 1,000 s apart.
    BOOST_TEST(report["time"]["total_s"].number() < 900);
    BOOST_TEST(contains(shell_or_throw("ls", run.directory).out, "report.html"));
    if (is_traced) check_trace(run, 6);
  }
}

BOOST_AUTO_TEST_CASE(the_merge_does_not_make_mpich_hang_over_tcp,
                     *boost::unit_test::precondition(can_make_hosts)) {
  const Run run = launch_on_hosts(
      {.command = build({.source = "attaching/hybrid.c", .mpi = true, .flags = "-DWITH_MPI"}),
       .ranks = 4});
  BOOST_TEST(export_json(run.directory)["regions"].where("name", "MPI_Allreduce").sum("visits") ==
             40);
}

}  // namespace waitscope::test
