#include "reports/analysis/region_totals.h"

#include <algorithm>
#include <utility>

#include "reports/analysis/names.h"

namespace waitscope::analysis {
namespace {

constexpr std::uint32_t kMostThreadShares = 1024;

void add_visits(Region& region, const Measure& measure) {
  region.bytes_sent += measure.bytes_sent;
  region.bytes_received += measure.bytes_received;
  if (measure.visits == 0) return;
  region.visits += measure.visits;
  // A tiny, frequent function's later visits are only counted.
  if (region.kind == profile::RegionKind::kFunction && measure.longest_s == 0 &&
      measure.self_s == 0) {
    auto untimed = std::ranges::find(region.details, kUntimedVisits, &Detail::metric);
    if (untimed == region.details.end()) untimed = region.details.insert(untimed, {kUntimedVisits});
    untimed->value += measure.visits;
    return;
  }
  if (region.longest_visit_s == 0 || measure.shortest_s < region.shortest_visit_s) {
    region.shortest_visit_s = measure.shortest_s;
  }
  region.longest_visit_s = std::max(region.longest_visit_s, measure.longest_s);
}

}  // namespace

ThreadShare& Region::share_of(std::uint32_t thread) {
  const std::size_t slot = std::min(thread, kMostThreadShares - 1);
  if (threads.size() <= slot) threads.resize(slot + 1);
  return threads[slot];
}

std::optional<std::uint64_t> Region::detail_sum(std::string_view metric) const {
  std::optional<std::uint64_t> sum;
  for (const Detail& detail : details) {
    if (detail.metric == metric) sum = sum.value_or(0) + detail.value;
  }
  return sum;
}

RegionTotals::RegionTotals(const profile::Tables& shared, const Catalog& catalog,
                           Analysis& analysis)
    : catalog_(catalog), analysis_(analysis), meters_(analysis.regions.size()) {
  for (profile::MetricRow& row : shared.rows<profile::MetricRow>()) {
    row.name = plain_text(row.name);
    metrics_.emplace(row.id, row);
  }
}

void RegionTotals::add(const RankData& rank) {
  for (const ThreadData& thread : rank.threads) add_thread(thread);
  for (const profile::DetailRow& row : rank.details) add_detail(row);
  for (const Index region : in_rank_) {
    Meter& meter = meters_[region];
    meter.time.add(rank.rank, std::exchange(meter.rank_time_s, 0));
    meter.wait.add(rank.rank, std::exchange(meter.rank_wait_s, 0));
    meter.is_in_rank = false;
    ++analysis_.regions[region].ranks;
  }
  in_rank_.clear();
}

void RegionTotals::add_thread(const ThreadData& thread) {
  const std::vector<Node>& nodes = catalog_.nodes();
  const std::vector<Measure>& measures = thread.measures;
  // A subtree's measures are adjacent, so its sums are differences of running sums.
  std::vector<std::pair<double, double>> before(measures.size() + 1);
  for (std::size_t i = 0; i < measures.size(); ++i) {
    before[i + 1] = {before[i].first + measures[i].self_s,
                     before[i].second + waiting_s(nodes[measures[i].node], measures[i])};
  }
  for (std::size_t i = 0; i < measures.size(); ++i) {
    const Measure& measure = measures[i];
    if (thread.is_idle_in(measure.node)) continue;
    const Node& node = nodes[measure.node];
    Region& region = analysis_.regions[node.region];
    Meter& meter = meters_[node.region];
    if (!std::exchange(meter.is_in_rank, true)) in_rank_.push_back(node.region);
    const double wait_s = waiting_s(node, measure);
    region.self_s += measure.self_s;
    region.wait_s += wait_s;
    meter.rank_wait_s += wait_s;
    region.overhead_s +=
        node.kind == profile::RegionKind::kOmpOverhead ? measure.self_s : measure.runtime_s;
    if (node.kind != region.kind) continue;
    add_visits(region, measure);

    ThreadShare share{measure.visits};
    if (node.subtree_end == measure.node + 1 && !node.is_recursive) {
      share = {measure.visits, measure.self_s, wait_s};
    } else if (!node.is_recursive) {
      const auto [self_s, nested_wait_s] = before[thread.end_of_subtree(node)];
      share = {measure.visits, self_s - before[i].first, nested_wait_s - before[i].second};
    }
    region.time_s += share.time_s;
    region.nested_wait_s += share.nested_wait_s;
    meter.rank_time_s += share.time_s;
    if (region.type != RegionType::kOmp && analysis_.counters.empty()) continue;
    ThreadShare& sum = region.share_of(thread.row.thread);
    sum.visits += share.visits;
    sum.time_s += share.time_s;
    sum.nested_wait_s += share.nested_wait_s;
  }
}

void RegionTotals::add_detail(const profile::DetailRow& row) {
  const auto metric = metrics_.find(row.metric);
  if (metric == metrics_.end()) return;
  const Index region = catalog_.nodes()[catalog_.find_node(row.node)].region;
  std::vector<Detail>& details = analysis_.regions[region].details;
  const auto [slot, is_new] = detail_slots_.try_emplace(
      combine(row.metric, std::uint64_t{region} << 32 | row.index), details.size());
  if (is_new) details.push_back({metric->second.name, row.index, metric->second.unit});
  std::uint64_t& value = details.at(slot->second).value;
  value = metric->second.combine == profile::Combine::kMost ? std::max(value, row.value)
                                                            : value + row.value;
}

void RegionTotals::finish() {
  for (std::size_t i = 0; i < meters_.size(); ++i) {
    Region& region = analysis_.regions[i];
    // Rounding, or a thread that was only in a recursive part, must not leave it below its parts.
    region.time_s = std::max(region.time_s, region.self_s);
    region.nested_wait_s = std::clamp(region.nested_wait_s, 0.0, region.time_s);
    region.time_by_rank = meters_[i].time.over(analysis_.ranks.size());
    region.wait_by_rank = meters_[i].wait.over(analysis_.ranks.size());
    std::ranges::sort(region.details, {},
                      [](const Detail& detail) { return std::tie(detail.metric, detail.index); });
  }
}

}  // namespace waitscope::analysis
