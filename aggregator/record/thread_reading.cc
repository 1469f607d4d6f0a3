#include "aggregator/record/thread_reading.h"

#include <algorithm>
#include <unordered_map>

namespace waitscope::record {
namespace {

struct OpenTime {
  std::uint64_t visits = 0;
  std::int64_t self = 0;
  Ticks longest = 0;
};

std::vector<Visit> read_open_visits(const Thread& thread, Ticks now) {
  std::vector<Visit> visits(thread.open_visit_count());
  visits.resize(thread.read_open_visits(now, visits));
  return visits;
}

std::unordered_map<const Node*, OpenTime> time_by_node(const std::vector<Visit>& open_visits) {
  std::unordered_map<const Node*, OpenTime> times;
  for (std::size_t i = 0; i < open_visits.size(); ++i) {
    const Ticks duration = open_visits[i].duration();
    OpenTime& time = times[open_visits[i].node];
    if (duration > 0) ++time.visits;  // One that has lain wholly in a pause is no visit.
    time.self += static_cast<std::int64_t>(duration);
    time.longest = std::max(time.longest, duration);
    if (i > 0) times[open_visits[i - 1].node].self -= static_cast<std::int64_t>(duration);
  }
  return times;
}

}  // namespace

ThreadReading::ThreadReading(const Thread& thread, Ticks now) {
  // A visit that ends during the reading may be counted both as open and as closed, so read again.
  // One that has replaced it by then began after `now`, and adds nothing.
  for (int attempt = 0; attempt < 8; ++attempt) {
    open_visits = read_open_visits(thread, now);
    closed_totals = thread.closed_totals();
    auto open_times = time_by_node(open_visits);
    nodes.clear();
    thread.tree().nodes().for_each([&](Node& node) {
      const auto found = open_times.find(&node);
      const OpenTime open = found == open_times.end() ? OpenTime{} : found->second;
      const auto self =
          static_cast<std::int64_t>(node.ticks.get() - node.nested_ticks.get()) + open.self;
      const Ticks most = std::max(node.most_ticks.get(), open.longest);
      nodes.push_back({&node, node.visits.get() + open.visits,
                       static_cast<Ticks>(std::max<std::int64_t>(self, 0)),
                       std::min(node.least_ticks.get(), most), most});
    });
    const std::vector<Visit> after = read_open_visits(thread, now);
    const auto changed = std::ranges::mismatch(
        open_visits, after,
        [](const Visit& a, const Visit& b) { return a.node == b.node && a.start == b.start; });
    if (changed.in1 == open_visits.end() || changed.in1->duration() == 0) return;
  }
}

}  // namespace waitscope::record
