#include <boost/test/unit_test.hpp>

#include "aggregator/merge/load_run.h"
#include "aggregator/profile/mpi_rows.h"
#include "aggregator/profile/rank_rows.h"
#include "tests/end_to_end/mpi/figures.h"
#include "tests/harness/json.h"

namespace waitscope::test {
namespace {

using namespace profile;

Run run_checked(const std::string& command, int ranks) {
  Run run = launch_or_throw({.command = command, .ranks = ranks});
  check_expected(run);
  return run;
}

std::vector<CommunicatorRow> rows_named(const Profile& profile, const std::string& name) {
  std::vector<CommunicatorRow> found;
  for (const PackedRank& rank : profile.ranks) {
    for (const CommunicatorRow& row : rank.tables().rows<CommunicatorRow>()) {
      if (row.name == name) found.push_back(row);
    }
  }
  return found;
}

BOOST_AUTO_TEST_CASE(point_to_point_has_true_bytes_and_peers) {
  const Run run = run_checked(mpi_program("point_to_point.c"), 3);
  const Profile profile = merge::load_run(run.directory);
  const auto reversed = rows_named(profile, "reversed");
  BOOST_REQUIRE(reversed.size() == 3U);
  for (const CommunicatorRow& row : reversed) {
    BOOST_TEST(row.id == reversed[0].id);
    BOOST_TEST(row.created_by == "MPI_Comm_split");
    BOOST_TEST(row.bytes_sent == 12U);
    BOOST_TEST(row.messages_received == 1U);
  }
  std::uint64_t single_ints = 0;
  for (const DetailRow& row : profile.ranks[0].tables().rows<DetailRow>()) {
    if (row.metric == id_of(kMessageSizes) && row.index == size_bucket(4)) single_ints += row.value;
  }
  BOOST_TEST(single_ints == 600U);
}

BOOST_AUTO_TEST_CASE(collectives_count_significant_buffers) {
  const Run run = run_checked(mpi_program("collectives.c"), 3);
  const Profile profile = merge::load_run(run.directory);
  const auto inter = rows_named(profile, "inter");
  BOOST_REQUIRE(inter.size() == 3U);
  BOOST_TEST((inter[0].id == inter[2].id && inter[2].size == 3 && inter[2].sequence == 3));

  const auto rows = profile.ranks[0].tables().rows<CommunicatorRow>();
  std::uint64_t on_short_lived = 0;
  for (const CommunicatorRow& row : rows) {
    const bool is_one = row.id == kOtherCommunicators || row.created_by == "MPI_Comm_dup";
    on_short_lived += is_one ? row.collectives : 0;
  }
  BOOST_TEST(rows.size() < 2100U);
  BOOST_TEST(on_short_lived == 3000U);
}

BOOST_AUTO_TEST_CASE(windows_and_files_count_bytes_moved) {
  run_checked(mpi_program("windows_and_files.c"), 2);
}

BOOST_AUTO_TEST_CASE(random_traffic_agrees_with_its_generator) {
  for (const int seed : {1, 2, 3, 4}) {
    BOOST_TEST_CONTEXT("seed " << seed) {
      run_checked(mpi_program("random_traffic.c") + " " + std::to_string(seed), 1 + seed % 4);
    }
  }
}

BOOST_AUTO_TEST_CASE(threads_share_request_handles) { run_checked(mpi_program("threads.c"), 1); }

BOOST_AUTO_TEST_CASE(fortran_calls_count_once_at_the_users_line) {
  if (mpi_under_test() == "qmpi") return;  // That MPICH is built without Fortran.
  const std::string program =
      mpi_program("bindings.f90", mpi_program("barriers.c", "-c") + " -fallow-argument-mismatch");
  const Run run = launch_or_throw({.command = program, .ranks = 2});
  Figures found = figures_in(run.directory);
  const Figures expected = {
      {"MPI_Init.visits", 2},      {"MPI_Finalize.visits", 2},  {"MPI_Barrier.visits", 80},
      {"MPI_Comm_rank.visits", 4}, {"MPI_Comm_size.visits", 0}, {"MPI_Type_commit.visits", 2},
      {"MPI_Wtime.visits", 2},     {"MPI_Allreduce.sent", 24},  {"MPI_Irecv.received", 32},
      {"MPI_Alltoallv.sent", 16},  {"MPI_Comm_f2c.visits", 0},  {"0>1.bytes", 16}};
  for (const auto& [name, value] : expected) {
    BOOST_TEST(found[name] == value, name << " is " << found[name]);
  }
  BOOST_TEST(rows_named(merge::load_run(run.directory), "from fortran").size() == 2U);

  const Json sites = export_json(run.directory)["regions"].where("name", "MPI_Barrier");
  BOOST_TEST(sites.size() == 4U);
  for (const Json& site : sites.items()) {
    const std::string line = shell_or_throw("sed -n " + std::to_string(site["line"].integer()) +
                                            "p " + quoted(site["file"].text()))
                                 .out;
    BOOST_TEST(line.ends_with(" barrier\n"), line);
    BOOST_TEST(site["visits"].integer() == 20);
    BOOST_TEST(!contains(site["function"].text(), "_MOD_"));
  }
}

}  // namespace
}  // namespace waitscope::test
