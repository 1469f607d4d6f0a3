#include <boost/test/unit_test.hpp>
#include <map>
#include <random>
#include <set>

#include "tests/aggregator/call_paths.h"
#include "tests/aggregator/recorder.h"

namespace waitscope::test {
namespace {

using profile::MeasureRow;
using record::Node;
using record::Region;
using record::RegionKind;

constexpr Region kSend{RegionKind::kMpiSend, "MPI_Send"};
constexpr Region kOuter{RegionKind::kUser, "outer"};

record::Thread* event_thread = nullptr;
Node* event_node = nullptr;

[[gnu::noinline]] void send_event() {
  event_node = &event_thread->node_at(kSend, WAITSCOPE_CALL_POINT());
  const record::ScopedVisit visit(*event_thread, *event_node);
}

std::vector<Step> random_path(std::mt19937& random, std::size_t most_steps) {
  std::vector<Step> path(1 + random() % most_steps);
  for (Step& step : path) step = {static_cast<int>(random() % 4), 16 * (1 + random() % 12)};
  return path;
}

record::Capture captured(Ticks now) {
  record::Capture capture(0, now);
  capture.add_threads();
  capture.finish();
  return capture;
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(recording, Recorder)

BOOST_AUTO_TEST_CASE(each_call_path_has_one_node_whatever_the_sizes_of_its_frames) {
  event_thread = &thread;
  std::mt19937 random(1);
  std::map<std::string, std::set<Node*>> nodes_by_path;
  std::map<Node*, std::set<std::string>> paths_by_node;
  for (int round = 0; round < 30000; ++round) {
    const std::vector<Step> path = random_path(random, 4);
    follow(path, send_event);
    std::string functions;
    for (const Step& step : path) functions += static_cast<char>('a' + step.function);
    nodes_by_path[functions].insert(event_node);
    paths_by_node[event_node].insert(functions);
  }
  BOOST_TEST(nodes_by_path.size() == 4U + 16 + 64 + 256);
  BOOST_TEST(paths_by_node.size() == nodes_by_path.size());
  for (const auto& [path, nodes] : nodes_by_path) BOOST_TEST(nodes.size() == 1U, path);
}

BOOST_AUTO_TEST_CASE(a_stack_that_is_too_deep_is_marked_as_cut) {
  event_thread = &thread;
  follow(std::vector<Step>(10000), send_event);
  BOOST_TEST(event_node->frame->start == profile::kCut);
  follow(std::vector<Step>(100), send_event);
  BOOST_TEST(event_node->frame->start == profile::kThreadBase);
}

BOOST_AUTO_TEST_CASE(paths_are_found_again_after_addresses_are_forgotten) {
  event_thread = &thread;
  std::uint64_t memory_after_first = 0;
  for (int round = 0; round < 100; ++round) {
    follow(std::vector<Step>(3), send_event);
    thread.tree().forget_addresses();
    if (round == 0) memory_after_first = record::memory_in_use();
  }
  BOOST_TEST(event_node->visits.get() == 100U);
  BOOST_TEST(record::memory_in_use() == memory_after_first);
}

BOOST_AUTO_TEST_CASE(self_times_and_timeline_both_add_up_to_the_life_of_the_thread) {
  std::mt19937 random(3);
  Ticks now = clock::now();
  Ticks in_mpi = 0;
  for (int round = 0; round < 20000; ++round) {
    const bool is_in_mpi = &thread.current().region == &kSend;
    const Ticks step = round % 1000 == 0 ? 30'000'000 : random() % 100'000;
    now += step;
    in_mpi += is_in_mpi ? step : 0;
    if (is_in_mpi || (thread.depth() > 0 && random() % 3 == 0)) {
      thread.leave(now);
    } else {
      thread.enter(thread.tree().at_site(thread.current(), random() % 3 == 0 ? kOuter : kSend),
                   now);
    }
  }
  const record::Capture capture = captured(now);
  double self_ns = 0, timeline_ns = 0, timeline_mpi_ns = 0;
  for (const auto& row : rows_of_thread<MeasureRow>(capture, thread)) self_ns += row.self_ns;
  const auto bins = rows_of_thread<profile::TimelineRow>(capture, thread);
  for (const auto& bin : bins) {
    timeline_ns += bin.compute_ns + bin.mpi_ns;
    timeline_mpi_ns += bin.mpi_ns;
    BOOST_TEST(bin.compute_ns + bin.mpi_ns <= bin.width_ns + 2);
  }
  const auto life_ns = static_cast<double>(capture.nanoseconds(now - thread.begin.get()));
  BOOST_CHECK_CLOSE(self_ns, life_ns, 0.001);
  BOOST_CHECK_CLOSE(timeline_ns, life_ns, 0.001);
  BOOST_CHECK_CLOSE(timeline_mpi_ns, static_cast<double>(capture.nanoseconds(in_mpi)), 0.001);
  BOOST_TEST(bins.size() <= record::Timeline::kBins);
}

BOOST_AUTO_TEST_CASE(a_deferred_end_closes_open_visits_for_readers) {
  const Ticks start = clock::now();
  Node& node = thread.tree().at_site(thread.current(), kOuter);
  thread.enter(node, start);
  static const Relaxed<Ticks> end(start + 1000);
  thread.set_deferred_end(&end);
  const record::Capture capture = captured(start + 1'000'000);
  const auto rows = rows_of_thread<MeasureRow>(capture, thread);
  BOOST_TEST(std::ranges::find(rows, node.id, &MeasureRow::node)->self_ns ==
             capture.nanoseconds(1000));
  BOOST_TEST(rows_of_thread<profile::OpenVisitRow>(capture, thread).empty());
}

BOOST_AUTO_TEST_CASE(nesting_past_the_limit_is_counted_and_unwinds_to_the_root) {
  Node& node = thread.tree().at_site(thread.current(), kOuter);
  constexpr std::size_t kDepth = record::Thread::kMostOpenVisits + 100;
  for (std::size_t i = 0; i < kDepth; ++i) thread.enter(node, clock::now());
  for (std::size_t i = 0; i < kDepth + 5; ++i) thread.leave(clock::now());
  BOOST_TEST(node.visits.get() == kDepth);
  BOOST_TEST(thread.depth() == 0U);
  BOOST_TEST(thread.nested_too_deeply.get());
}

BOOST_AUTO_TEST_CASE(a_pause_counts_neither_time_nor_visits) {
  Node& node = thread.tree().at_site(thread.current(), kOuter);
  clock::set_paused(true);
  for (int round = 0; round < 1000; ++round) const record::ScopedVisit visit(thread, node);
  clock::set_paused(false);
  BOOST_TEST(node.visits.get() == 0U);
  BOOST_TEST(node.ticks.get() == 0U);
  {
    const record::ScopedVisit visit(thread, node);
  }
  BOOST_TEST(node.visits.get() == 1U);
}

// Last, since a process that has once met the cap goes on folding.
BOOST_AUTO_TEST_CASE(at_the_memory_cap_paths_fold_and_totals_stay_exact) {
  event_thread = &thread;
  const std::uint64_t cap = record::memory_in_use() * 4 / 3 + (64 << 10);
  record::set_memory_cap(cap);
  std::mt19937 random(2);
  for (int round = 0; round < 20000; ++round) follow(random_path(random, 20), send_event);
  BOOST_TEST(record::memory_was_refused());
  BOOST_TEST(record::memory_in_use() <= cap + 4096);
  record::set_memory_cap(~std::uint64_t{0});

  std::uint64_t sends = 0;
  thread.tree().nodes().for_each([&](const Node& node) {
    if (&node.region == &kSend) sends += node.visits.get();
  });
  BOOST_TEST(sends == 20000U);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace waitscope::test
