#include "reports/analysis/analysis.h"

#include <boost/test/unit_test.hpp>

#include "aggregator/profile/counter_rows.h"
#include "aggregator/profile/openmp_rows.h"
#include "reports/analysis/names.h"
#include "tests/reports/profile_maker.h"
#include "tests/reports/synthetic_job.h"

#define CHECK_NEAR(actual, expected) BOOST_CHECK_SMALL((actual) - (expected), 1e-6)

namespace waitscope::test {
namespace {

using namespace analysis;
using enum profile::RegionKind;

constexpr Id kRoot = ProfileMaker::kRoot;

const Region& region(const Analysis& run, const std::string& name) {
  for (const Region& each : run.regions) {
    if (each.name == name) return each;
  }
  throw std::runtime_error("no region " + name);
}

const Path& path(const Analysis& run, const std::string& wanted) {
  std::string all;
  for (Index i = 0; i < run.paths.size(); ++i) {
    std::string frames;
    for (const std::string_view frame : run.frames_of(i)) frames.append("/").append(frame);
    if (frames == wanted) return run.paths[i];
    all += frames + "\n";
  }
  throw std::runtime_error("no path " + wanted + " among\n" + all);
}

const Hotspot& hotspot(const Analysis& run, const std::string& name) {
  for (const Hotspot& each : run.hotspots.functions) {
    if (run.code.function_name(each.function) == name) return each;
  }
  throw std::runtime_error("no hotspot " + name);
}

struct Hybrid {
  Analysis analysed() { return analyse(maker.finish()); }

  ProfileMaker maker;
  Id phase = maker.node(kRoot, kUser, "phase", maker.stack({{"main", 5}}));
  Id parallel =
      maker.node(phase, kOmpParallel, "omp parallel", maker.stack({{"main", 6}, {"solve", 20}}));
  Id barrier = maker.node(parallel, kOmpBarrier, "omp barrier");
  Id overhead = maker.node(parallel, kOmpOverhead, "omp runtime");
  Id reduce = maker.node(kRoot, kMpiCollective, "MPI_Allreduce", maker.stack({{"main", 7}}));
};

BOOST_FIXTURE_TEST_SUITE(analysis_of_profiles, Hybrid)

BOOST_AUTO_TEST_CASE(factors_follow_the_worked_example) {
  for (const double mpi_s : {1.0, 3.0}) {
    RankMaker rank(2);
    const double team_s = 9 - mpi_s;
    rank.spend(0, reduce, mpi_s);
    rank.spend(0, phase, 1);
    rank.spend(0, parallel, team_s - 0.5);
    rank.spend(0, overhead, 0.5, 0);
    rank.spend(1, parallel, team_s - 1);
    rank.spend(1, barrier, 1);
    rank.spend(1, kRoot, 10 - team_s);
    maker.add(rank);
  }
  const Analysis run = analysed();
  CHECK_NEAR(run.time.total_s(), 40);
  CHECK_NEAR(run.time.mpi_s(), 8);
  CHECK_NEAR(*run.efficiency.mpi_communication, 0.9);
  CHECK_NEAR(*run.efficiency.mpi_load_balance, 32.0 / 36);
  CHECK_NEAR(*run.efficiency.omp_serial, 0.9375);
  CHECK_NEAR(*run.efficiency.omp_imbalance, 28.0 / 30);
  CHECK_NEAR(*run.efficiency.omp_overhead, 27.0 / 28);
  CHECK_NEAR(*run.efficiency.parallel, 0.675);
  BOOST_TEST(run.run.threads == 4U);

  // A user region's time is that of its own thread, and its account that of the whole team.
  CHECK_NEAR(region(run, "phase").time_s, 16);
  CHECK_NEAR(run.user_regions.at(0).time.total_s(), 32);
  CHECK_NEAR(run.user_regions.at(0).time[TimeClass::kOmpSerial], 2);
  BOOST_TEST(region(run, "omp parallel").visits == 4U);
  CHECK_NEAR(region(run, "omp parallel").time_s, 28);
  CHECK_NEAR(region(run, "MPI_Allreduce").time_by_rank.least, 1);
  BOOST_TEST(region(run, "MPI_Allreduce").time_by_rank.most_rank == 1U);
  BOOST_TEST(type_name(region(run, "phase").type) == "COM");
}

BOOST_AUTO_TEST_CASE(mpi_inside_a_region_charges_only_its_caller) {
  RankMaker rank(2);
  rank.spend(0, maker.node(parallel, kMpiSend, "MPI_Send"), 2);
  rank.spend(1, parallel, 2);
  maker.add(rank);
  const Analysis run = analysed();
  CHECK_NEAR(run.time.mpi_s(), 2);
  CHECK_NEAR(run.time[TimeClass::kCompute], 2);
}

BOOST_AUTO_TEST_CASE(reaching_finalize_early_is_waiting_and_pauses_and_startup_are_not) {
  const Id init = maker.node(kRoot, kMpiLifecycle, "MPI_Init");
  for (const auto& [compute_s, paused_ns] : {std::pair(1.0, 1'000'000'000), std::pair(5.0, 0)}) {
    RankMaker rank;
    rank.spend(0, init, 2).startup_self_ns = 2'000'000'000;
    rank.spend(0, kRoot, compute_s);
    rank.row.account_paused_ns = paused_ns;
    maker.add(rank);
  }
  const Analysis run = analysed();
  CHECK_NEAR(run.time[TimeClass::kMpiWait], 3);
  CHECK_NEAR(run.time.total_s(), 9);
  CHECK_NEAR(run.run.startup_s, 2);
  CHECK_NEAR(region(run, "MPI_Finalize").wait_s, 3);
}

BOOST_AUTO_TEST_CASE(the_programs_threads_count_over_their_lives) {
  RankMaker rank(3);
  rank.row.capacity = 1;
  rank.spend(0, kRoot, 4);
  for (const std::uint32_t thread : {1, 2}) {
    rank.threads[thread].role = profile::ThreadRole::kProgram;
    rank.threads[thread].begin_ns = rank.threads[thread].end_ns = (thread - 1) * 2'000'000'000ULL;
    rank.spend(thread, kRoot, 1);
  }
  maker.add(rank);
  const Analysis run = analysed();
  CHECK_NEAR(run.time.total_s(), 6);
  BOOST_TEST(run.run.threads == 2U);
}

BOOST_AUTO_TEST_CASE(a_partial_run_says_so_and_invents_no_wait) {
  maker.missing_ranks = 2;
  for (const double compute_s : {1.0, 3.0}) {
    RankMaker rank;
    rank.spend(0, kRoot, compute_s);
    rank.row.finished = false;
    maker.add(rank);
  }
  const Analysis run = analysed();
  BOOST_TEST(!run.run.complete);
  BOOST_TEST(run.run.notices.at(0).text.find("ranks 0-1 of 4") != std::string::npos);
  CHECK_NEAR(run.time.total_s(), 4);
}

BOOST_AUTO_TEST_CASE(unmeasured_openmp_leaves_the_primary_thread_and_no_spinning_hotspot) {
  maker.measured = {"mpi", "samples"};
  RankMaker rank(2);
  const Id body = maker.stack({{"solve", 21, true}}, profile::kOpenMpBody);
  rank.spend(0, kRoot, 4);
  rank.spend(1, kRoot, 4);
  rank.sample(1, kRoot, body, 1);
  rank.sample(1, kRoot, body, 3, profile::SamplePlace::kOpenMp);
  maker.add(rank);
  const Analysis run = analysed();
  CHECK_NEAR(run.time.total_s(), 4);
  BOOST_TEST(!run.efficiency.omp_serial.has_value());
  CHECK_NEAR(hotspot(run, "solve").self_s, 1);
}

BOOST_AUTO_TEST_CASE(exact_and_sampled_paths_are_one_tree) {
  maker.measured.emplace_back("samples");
  const Id loop =
      maker.node(parallel, kOmpWork, "omp for", maker.stack({{"sweep", 31}}, profile::kSiteOnly));
  const auto in_body = [&](const std::string& leaf) {
    return maker.stack({{"solve", 21, true}, {"sweep", 32}, {leaf, 50}}, profile::kOpenMpBody);
  };
  RankMaker rank;
  rank.spend(0, loop, 4);
  rank.sample(0, loop, in_body("flux"), 3);
  rank.sample(0, loop, in_body("source"), 1);
  rank.spend(0, phase, 3);
  rank.sample(0, phase, maker.stack({{"main", 8}, {"nap", 60}}), 1);
  rank.threads[0].cpu_ns = 5'000'000'000;
  maker.add(rank);
  const Analysis run = analysed();
  CHECK_NEAR(path(run, "/main/phase/solve/omp parallel/sweep/omp for/flux").time_s, 3);
  CHECK_NEAR(path(run, "/main/phase/[off the processor]").time_s, 2);
  CHECK_NEAR(path(run, "/main").time_s, 7);
  CHECK_NEAR(hotspot(run, "nap").self_s, 1);
  CHECK_NEAR(hotspot(run, "solve").total_s, 4);
  BOOST_TEST(run.code.function_name(hotspot(run, "flux").callers.at(0).function) == "sweep");
  BOOST_TEST(run.hotspots.lines.at(0).place.line == 50U);
}

BOOST_AUTO_TEST_CASE(a_few_missing_samples_are_not_time_off_the_processor) {
  maker.measured.emplace_back("samples");
  RankMaker rank;
  rank.spend(0, reduce, 2);
  rank.spend(0, phase, 0.02);
  rank.sample(0, phase, maker.stack({{"main", 8}, {"pack", 60}}), 0.008);
  rank.threads[0].cpu_ns = 1'000'000'000;
  maker.add(rank);
  const Analysis run = analysed();
  CHECK_NEAR(hotspot(run, "pack").self_s, 0.02);
}

BOOST_AUTO_TEST_CASE(time_in_the_runtime_is_overhead_only_as_far_as_tasks_explain_it) {
  maker.measured.emplace_back("samples");
  for (const std::uint64_t tasks : {0, 10'000'000}) {
    RankMaker rank;
    rank.spend(0, parallel, 2);
    rank.sample(0, parallel, 0, 1);
    rank.sample(0, parallel, 0, 1, profile::SamplePlace::kOpenMp);
    rank.more.add<profile::DetailRow>(
        {{0, parallel, id_of(profile::openmp::kTasksCreated), 0, tasks}});
    maker.add(rank);
  }
  const Analysis run = analysed();
  CHECK_NEAR(run.ranks[0].time[TimeClass::kOmpOverhead], 0);
  CHECK_NEAR(run.ranks[1].time[TimeClass::kOmpOverhead], 1);
}

BOOST_AUTO_TEST_CASE(a_site_is_the_users_line_whatever_the_path) {
  const ProfileMaker::Call stream{"std::ostream::flush()", 9, false, "/usr/include/c++/12/ostream"};
  RankMaker rank;
  rank.spend(0, maker.node(kRoot, kIo, "write", maker.stack({{"main", 1}, {"save", 70}, stream})),
             1);
  rank.spend(0, maker.node(kRoot, kIo, "write", maker.stack({{"main", 2}, {"save", 70}})), 2);
  maker.add(rank);
  const Analysis run = analysed();
  BOOST_TEST(region(run, "write").site.line == 70U);
  CHECK_NEAR(region(run, "write").time_s, 3);
  CHECK_NEAR(run.time[TimeClass::kIo], 3);
}

BOOST_AUTO_TEST_CASE(recursion_counts_once_in_times_and_counters) {
  const Id site = maker.stack({{"fib", 3}}, profile::kSiteOnly);
  const Id outer = maker.node(kRoot, kUser, "level", site);
  const Id inner = maker.node(outer, kUser, "level", site);
  RankMaker rank;
  rank.spend(0, outer, 1);
  rank.spend(0, inner, 2);
  for (const auto& [name, count] :
       {std::pair("PAPI_TOT_INS", 300U), std::pair("PAPI_TOT_CYC", 100U)}) {
    maker.more.add<profile::CounterEventRow>({{id_of(name), name, false, 1}});
    rank.more.add<profile::CounterRow>(
        {{0, outer, id_of(name), count}, {0, inner, id_of(name), count}});
  }
  maker.add(rank);
  const Analysis run = analysed();
  const Region& level = region(run, "level");
  CHECK_NEAR(level.time_s, 3);
  CHECK_NEAR(level.counters.at(1).value, 600);
  CHECK_NEAR(level.derived.at(0).value, 3);
}

BOOST_AUTO_TEST_CASE(sums_hold_for_any_job) {
  for (std::uint32_t seed = 1; seed <= 12; ++seed) {
    const JobShape shape{seed == 12 ? 400 : 1 + seed * 5 % 7, 2 + seed, 1 + seed % 4, seed};
    const Analysis run = analyse(synthetic_job(shape));
    CHECK_NEAR(run.time.total_s() / (shape.ranks * shape.threads), run.run.wall_s);
    const Efficiency& factors = run.efficiency;
    CHECK_NEAR(*factors.mpi * *factors.openmp * *factors.lock * *factors.io, *factors.parallel);
    double regions_s = 0, lanes_s = 0;
    for (const Region& each : run.regions) {
      BOOST_TEST((each.wait_s <= each.self_s && each.self_s <= each.time_s));
      regions_s += each.self_s;
    }
    CHECK_NEAR(regions_s, run.paths[0].time_s);
    for (const RankGroup& group : run.groups) {
      for (const Lane& lane : group.lanes) lanes_s += lane.time.total_s();
    }
    CHECK_NEAR(lanes_s, run.time.total_s());
    CHECK_NEAR(run.hotspots.compute_s, run.time[TimeClass::kCompute]);
    BOOST_TEST(run.groups.size() <= kMostGroups);
    BOOST_TEST(run.groups[run.ranks[shape.slow_rank()].group].ranks.size() == 1U);
  }
}

BOOST_AUTO_TEST_CASE(names_are_shortened_and_made_plain) {
  BOOST_TEST(short_name("(anonymous namespace)::flux(double*, int) [clone .isra.0]") == "flux");
  BOOST_TEST(short_name("Grid<double, 3>::operator()(int) const") == "Grid<double, 3>::operator()");
  BOOST_TEST(
      short_name("std::vector<double, std::allocator<double> >::operator[](unsigned long)") ==
      "std::vector<...>::operator[]");
  BOOST_TEST(short_name("run(int)::{lambda(int)#1}::operator()(int) const") ==
             "run::{lambda#1}::operator()");
  BOOST_TEST(short_name("operator<<(std::ostream&, A const&)") == "operator<<");
  BOOST_TEST(plain_text("a\x1b[1m\xff\n\xc3\xa9") == "a\xef\xbf\xbd[1m\xef\xbf\xbd \xc3\xa9");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace waitscope::test
