#include <boost/test/unit_test.hpp>

#include "aggregator/merge/load_run.h"
#include "aggregator/profile/mpi_rows.h"
#include "aggregator/profile/run_rows.h"
#include "tests/end_to_end/mpi/figures.h"

namespace waitscope::test {
namespace {

using namespace profile;

bool is_open_mpi() { return mpi_under_test() == "openmpi"; }

std::string library(bool for_open_mpi) {
  return product_prefix() +
         (for_open_mpi ? "/lib/libwaitscope-openmpi.so" : "/lib/libwaitscope.so");
}

std::string lifecycle(const std::string& way) { return mpi_program("lifecycle.c") + " " + way; }

Run run_preloaded(const std::string& libraries, const std::string& environment = "") {
  return launch_or_throw({.command = lifecycle("plain"),
                          .ranks = 2,
                          .environment = environment + " LD_PRELOAD=" + libraries,
                          .attach = Attach::kNone});
}

std::string setting(const Run& run, const std::string& section, const std::string& name) {
  for (const SettingRow& row : merge::load_run(run.directory).shared.rows<SettingRow>()) {
    if (row.section == section && row.name == name) return row.value;
  }
  return "absent";
}

// Only rank 0 gets the tool.
Run run_half_attached(const std::string& environment) {
  const std::string choice =
      R"(bash -c '[ ${PMI_RANK:-$PMIX_RANK} = 1 ] || set -- waitscope run "$@"; exec "$@"' - )";
  return launch({.command = choice + lifecycle("plain"),
                 .ranks = 2,
                 .environment = environment,
                 .attach = Attach::kNone});
}

BOOST_AUTO_TEST_CASE(every_way_to_end_gives_one_whole_profile) {
  for (const std::string way : {"atexit", "destructor", "mixed", "callback", "session"}) {
    BOOST_TEST_CONTEXT(way) {
      const Run run = launch_or_throw({.command = lifecycle(way), .ranks = 2});
      check_expected(run);
      const RunRow facts = merge::load_run(run.directory).shared.only_row<RunRow>();
      BOOST_TEST((facts.finished && facts.ranks == 2));
      BOOST_TEST(shell("ls -d run* run/report.txt", run.start_directory).out ==
                 "run\nrun/report.txt\n");
    }
  }
}

BOOST_AUTO_TEST_CASE(spawned_world_has_its_own_profile) {
  const Run run = launch_or_throw({.command = lifecycle("spawn"), .ranks = 1});
  Figures parent = figures_in(run.directory);
  BOOST_TEST(parent["MPI_Comm_spawn.visits"] == 1);
  // MPICH over UCX refuses to spawn, with or without the tool.
  if (run.truth("spawned") == 0) return;
  BOOST_TEST(parent["MPI_Send.sent"] == 4);
  BOOST_TEST(parent["0>0.messages"] == 0);
  const std::string sibling = shell_or_throw("printf %s run?*", run.start_directory).out;
  BOOST_TEST(figures_in(run.start_directory + "/" + sibling)["MPI_Recv.received"] == 4);
}

BOOST_AUTO_TEST_CASE(mpi_may_be_loaded_late_and_locally) {
  const std::string loader = build({.source = "mpi/load_late.c", .compiler = Compiler::kGcc});
  const std::string module = mpi_program("lifecycle.c", "-shared -fPIC");
  const Run run = launch_or_throw({.command = loader + " " + module + " plain", .ranks = 2});
  check_expected(run);
  BOOST_TEST(contains(setting(run, "libraries", "MPI"), is_open_mpi() ? "Open MPI" : "MPICH"));
}

BOOST_AUTO_TEST_CASE(another_tool_counts_too_in_either_order) {
  const std::string other = mpi_program("other_tool.c", "-shared -fPIC");
  const std::string ours = library(is_open_mpi());
  for (const std::string& order : {other + ":" + ours, ours + ":" + other}) {
    BOOST_TEST_CONTEXT(order) {
      const Run run = run_preloaded(order);
      check_expected(run);
      BOOST_TEST(run.truth("other_tool") == 2);
    }
  }
}

BOOST_AUTO_TEST_CASE(qmpi_is_used_where_mpich_has_it) {
  if (is_open_mpi()) return;
  const bool has_qmpi = mpi_under_test() == "qmpi";
  const std::string other = mpi_program("other_tool.c", "-shared -fPIC -DTHROUGH_QMPI");
  for (const std::string list : {"waitscope:other", "other:waitscope"}) {
    const Run run = run_preloaded(library(false) + ":" + other, "MPIR_CVAR_QMPI_TOOL_LIST=" + list);
    check_expected(run);
    BOOST_TEST(setting(run, "libraries", "MPI interface") == (has_qmpi ? "QMPI" : "PMPI"));
    if (!has_qmpi) return;
    BOOST_TEST(run.truth("other_tool") == 2);
  }
  for (const auto& [source, ranks] :
       {std::pair{"point_to_point.c", 3}, {"windows_and_files.c", 2}}) {
    check_expected(launch_or_throw({.command = mpi_program(source),
                                    .ranks = ranks,
                                    .environment = "MPIR_CVAR_QMPI_TOOL_LIST=waitscope"}));
  }
}

BOOST_AUTO_TEST_CASE(library_for_another_abi_only_says_so) {
  const Run run = run_preloaded(library(!is_open_mpi()));
  BOOST_TEST(run.truth("MPI_Allreduce.visits") == 2);
  BOOST_TEST(contains(run.err, "another ABI"), run.err);
  BOOST_TEST(setting(run, "measured", topic::kMpi) == "absent");
}

BOOST_AUTO_TEST_CASE(openmp_tool_alone_says_that_it_misses_mpi) {
  const std::string program = build({.source = "mpi/hybrid.c", .mpi = true, .openmp = true});
  const Run run = launch_or_throw({.command = program,
                                   .ranks = 2,
                                   .environment = "OMP_TOOL_LIBRARIES=" + library(is_open_mpi()),
                                   .attach = Attach::kNone});
  BOOST_TEST(contains(run.err, "OMP_TOOL_LIBRARIES alone"), run.err);
  BOOST_TEST(setting(run, "measured", topic::kMpi) == "absent");
}

BOOST_AUTO_TEST_CASE(without_merging_only_some_ranks_need_the_tool) {
  const Run run = run_half_attached("WAITSCOPE_MERGE=off");
  BOOST_TEST(run.status == 0, run.err);
  BOOST_TEST(figures_in(run.directory)["MPI_Allreduce.visits"] == 1);
}

BOOST_AUTO_TEST_CASE(rank_without_the_tool_is_named_as_the_cause) {
  const Run run = run_half_attached("WAITSCOPE_MERGE_TIMEOUT=0.5");
  BOOST_TEST((run.status != 0 && run.status != 124));
  BOOST_TEST(contains(run.err, "WAITSCOPE_MERGE=off"), run.err);
  BOOST_TEST(!contains(run.err, "sum =="), run.err);
}

BOOST_AUTO_TEST_CASE(snapshots_say_what_each_rank_waits_for) {
  const Run run =
      launch({.command = lifecycle("hang"), .ranks = 3, .environment = "WAITSCOPE_SNAPSHOT=0.1"});
  const Profile profile = merge::load_run(run.directory);
  BOOST_REQUIRE(profile.ranks.size() == 3U);
  const auto in_barrier = profile.ranks[0].tables().rows<WaitingRow>().at(0);
  BOOST_TEST((in_barrier.what == Awaited::kCollective && in_barrier.sequence == 2));
  for (const CommunicatorRow& row : profile.ranks[2].tables().rows<CommunicatorRow>()) {
    BOOST_TEST(row.sequence == (row.id == in_barrier.communicator ? 1U : 0U));
  }
  const auto in_waitall = profile.ranks[1].tables().rows<WaitingRow>();
  BOOST_REQUIRE(in_waitall.size() == 2U);
  BOOST_TEST((in_waitall[0].peer == 0 && in_waitall[0].tag == 11));
  BOOST_TEST((in_waitall[1].peer == kAnySource && in_waitall[1].what == Awaited::kReceive));
}

}  // namespace
}  // namespace waitscope::test
