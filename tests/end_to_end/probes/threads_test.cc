#include <boost/test/unit_test.hpp>

#include "aggregator/profile/lock_rows.h"
#include "aggregator/profile/placement_rows.h"
#include "aggregator/profile/rank_rows.h"
#include "aggregator/profile/sample_rows.h"
#include "tests/end_to_end/probes/recorded.h"

namespace waitscope::test {
namespace {

using profile::ConcurrencyRow;
using profile::LockKind;
using profile::LockWaitRow;
using profile::SampleRow;

Recorded sum_with(const std::string& way) {
  return Recorded(
      {.command =
           build({.source = "probes/four_sums.cc", .openmp = true, .flags = "-ltbb"}) + " " + way});
}

// Each thread's role, and how many halves of the sum its samples show.
std::string who_computed(const Recorded& run) {
  std::string threads;
  for (const auto& thread : run.own.rows<profile::ThreadRow>()) {
    const auto ns = sum<SampleRow>(run.own, [&](const SampleRow& row) -> std::uint64_t {
      if (row.thread != thread.thread) return 0;
      for (const std::string& name : run.stack_of(row.frame)) {
        if (contains(name, "add_half")) return row.weight;
      }
      return 0;
    });
    const char* roles[] = {"primary", "worker", "program"};
    threads += roles[static_cast<int>(thread.role)];
    threads += ":" + std::to_string((ns + 75'000'000) / 150'000'000) + " ";
  }
  return threads;
}

BOOST_AUTO_TEST_SUITE(threads)

BOOST_AUTO_TEST_CASE(each_wait_has_its_time_its_lock_and_its_holder) {
  const Recorded run({.command = build({.source = "probes/lock_waits.c"})});
  int waits = 0;
  for (const LockWaitRow& row : run.own.rows<LockWaitRow>()) {
    if (row.thread != 0) continue;
    const std::string function = run.region_of(row.node);
    BOOST_TEST_INFO_SCOPE(function);
    waits += row.waits;
    BOOST_TEST(1e-9 * row.wait_ns <= run.truth(function) + 1e-4);
    BOOST_TEST(1e-9 * row.wait_ns >= 0.5 * run.truth(function));
    if (row.kind == LockKind::kReadWriteLock)
      BOOST_TEST(run.name_of(row.holder) == "second_thread");
    if (row.kind != LockKind::kMutex) continue;
    BOOST_TEST(run.name_of(row.holder) == "holds_the_table");
    BOOST_TEST(run.name_of(row.variable) == "table_mutex");
  }
  BOOST_TEST(waits == 6);
}

BOOST_AUTO_TEST_CASE(condition_variables_of_the_old_layout_work) {
  const Recorded run({.command = build({.source = "probes/old_conditions.c"}), .timeout_s = 30});
  BOOST_TEST(sum<LockWaitRow>(run.own, [](const LockWaitRow& row) {
               return row.kind == LockKind::kCondition ? row.waits : 0;
             }) == 1U);
}

BOOST_AUTO_TEST_CASE(four_ways_to_one_sum_are_told_apart_thread_by_thread) {
  BOOST_TEST(who_computed(sum_with("serial")) == "primary:2 ");
  BOOST_TEST(who_computed(sum_with("pthreads")) == "primary:0 program:1 program:1 ");
  BOOST_TEST(who_computed(sum_with("openmp")) == "primary:1 worker:1 ");
  BOOST_TEST(who_computed(sum_with("tbb")) == "primary:1 program:1 ");
}

BOOST_AUTO_TEST_CASE(threads_on_one_core_show_it_and_take_turns) {
  const Recorded run = sum_with("one-core");
  const auto core = static_cast<unsigned>(run.truth("core"));
  const auto threads = run.own.rows<profile::PlacementRow>();
  BOOST_TEST(threads.size() == 3U);
  for (const auto& thread : threads) {
    BOOST_TEST(thread.allowed_cores == std::to_string(core));
    if (thread.thread == 0) continue;
    BOOST_TEST(thread.involuntary_switches > 0U);
    if (thread.has_run_delay) BOOST_TEST(thread.run_delay_ns > 50'000'000U);
  }
  BOOST_TEST(sum<profile::CoreUseRow>(run.own, [&](const profile::CoreUseRow& row) {
               return row.core == core ? row.cpu_ns : 0;
             }) > 250'000'000U);
  const auto computed_ns = sum<ConcurrencyRow>(
      run.own, [](const ConcurrencyRow& row) { return row.busy_threads * row.ns; });
  BOOST_TEST(computed_ns > 250'000'000U);
  BOOST_TEST(run.own.rows<ConcurrencyRow>().at(0).ns > 0.7 * computed_ns);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace waitscope::test
