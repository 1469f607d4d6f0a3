#include <atomic>
#include <boost/test/unit_test.hpp>
#include <thread>

#include "tests/aggregator/recorder.h"

namespace waitscope::test {
namespace {

using record::RegionKind;

constexpr record::Detail kIterations[] = {{"iterations"}};
constexpr record::Region kParallel{RegionKind::kOmpParallel, "omp parallel"};
constexpr record::Region kLoop{RegionKind::kOmpWork, "omp for", kIterations};

[[gnu::noinline]] void loop_event(record::Thread& thread) {
  record::Node& node = thread.node_at(kLoop, WAITSCOPE_CALL_POINT());
  node.details[0].add(2);
  const record::ScopedVisit visit(thread, node);
}

// NOLINTNEXTLINE(misc-no-recursion): each depth is one more call path.
void descend(record::Thread& thread, int depth) {
  depth == 0 ? loop_event(thread) : descend(thread, depth - 1);
}

}  // namespace

BOOST_AUTO_TEST_CASE(readers_never_race_with_writers_and_lose_no_count) {
  constexpr std::uint64_t kWriters = 3, kRounds = 20000;
  const Recorder primary;
  const record::Node& parallel = primary.thread.tree().at_site(primary.thread.current(), kParallel);
  std::atomic<std::uint64_t> running = kWriters;
  std::vector<std::jthread> writers;
  writers.reserve(kWriters);
  for (std::uint64_t writer = 0; writer < kWriters; ++writer) {
    writers.emplace_back([&] {
      const Recorder worker;
      for (std::uint64_t round = 0; round < kRounds; ++round) {
        const record::ScopedVisit visit(worker.thread, worker.thread.tree().mirror(parallel));
        descend(worker.thread, static_cast<int>(round % 20));
      }
      --running;
    });
  }
  record::mark_end_of_startup(clock::now());
  while (running > 0) {
    record::Capture(0, clock::now()).add_threads();
    record::for_each_thread([](record::Thread& thread) { thread.tree().forget_addresses(); });
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  writers.clear();

  record::Capture capture(0, clock::now());
  capture.add_threads();
  std::uint64_t parallel_visits = 0, iterations = 0;
  for (const auto& row : capture.own.rows<profile::MeasureRow>()) {
    if (row.node == parallel.id) parallel_visits += row.visits;
  }
  for (const auto& row : capture.own.rows<profile::DetailRow>()) iterations += row.value;
  BOOST_TEST(parallel_visits == kWriters * kRounds);
  BOOST_TEST(iterations == 2 * kWriters * kRounds);
}

BOOST_AUTO_TEST_CASE(thread_churn_reuses_records) {
  for (int round = 0; round < 1200; ++round) std::jthread([] { const Recorder recorder; });
  std::uint64_t records = 0, lives = 0;
  record::for_each_thread([&](const record::Thread& thread) {
    ++records;
    lives += thread.lives.get();
  });
  BOOST_TEST(records == 1024U);
  BOOST_TEST(lives >= 1200U);
}

}  // namespace waitscope::test
