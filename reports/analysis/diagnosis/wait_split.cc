#include "reports/analysis/diagnosis/wait_split.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <span>

#include "aggregator/profile/run_rows.h"
#include "aggregator/profile/trace_rows.h"
#include "aggregator/profile/wait_rows.h"

namespace waitscope::analysis {
namespace {

using profile::CollectiveInstanceRow;

constexpr double kLatency = 2e-6;
// A call that beat the fastest rate found its message already there. One that was behind the
// slowest is taken to have waited, if the job shows no better rate for its size.
constexpr double kFastestSecondsPerByte = 1 / 50e9;
constexpr double kSlowestSecondsPerByte = 1 / 1e9;
// Transfers of one size vary, so a call up to this many times the usual has not waited.
constexpr double kTolerance = 2;
// The trace's clock may run at a slightly different rate.
constexpr double kNearlyWhole = 0.999;

struct Instance {
  std::span<const CollectiveInstanceRow> rows;
  std::uint64_t ranks = 0;
  std::uint64_t priority = 0;
  std::uint32_t rarity = 0;
  const CollectiveInstanceRow* quickest = nullptr;
};

// The operations for which every member gave a figure. Where ranks are missing, two will do.
std::vector<Instance> whole_instances(std::vector<CollectiveInstanceRow>& rows, bool lacks_ranks) {
  std::ranges::stable_sort(rows, {}, &CollectiveInstanceRow::instance);
  std::vector<Instance> instances;
  for (std::size_t begin = 0, end = 0; begin < rows.size(); begin = end) {
    Instance instance{.quickest = &rows[begin]};
    for (; end < rows.size() && rows[end].instance == rows[begin].instance; ++end) {
      instance.ranks += rows[end].ranks;
      instance.priority = std::max(instance.priority, rows[end].priority);
      instance.rarity = std::max(instance.rarity, std::min(rows[end].rarity, 31U));
      if (rows[end].least_ns < instance.quickest->least_ns) instance.quickest = &rows[end];
    }
    instance.rows = std::span(rows).subspan(begin, end - begin);
    if (instance.ranks >= rows[begin].members || (lacks_ranks && instance.ranks > 1)) {
      instances.push_back(instance);
    }
  }
  return instances;
}

Measure* find_measure(RankData& data, std::uint32_t thread, Index node) {
  const ThreadData* owner = data.find_thread(thread);
  return owner == nullptr ? nullptr : const_cast<Measure*>(owner->find(node));
}

}  // namespace

WaitSplit::WaitSplit(const profile::Profile& profile, const Catalog& catalog)
    : catalog_(catalog),
      is_exact_(profile::has_exact_waits(profile.shared)),
      collectives_(catalog.nodes().size()) {
  sample_collectives(profile);
  measure_transfers(profile.shared);
}

void WaitSplit::sample_collectives(const profile::Profile& profile) {
  auto rows = profile.shared.rows<CollectiveInstanceRow>();
  const bool lacks_ranks = profile.ranks.size() < profile.shared.only_row<profile::RunRow>().ranks;
  const std::vector<Instance> instances = whole_instances(rows, lacks_ranks);
  double limit = 1;
  for (const Instance& instance : instances) limit = std::max<double>(limit, instance.priority);

  for (const Instance& instance : instances) {
    const double weight = std::max(1.0, std::ldexp(1, 32 + instance.rarity) / limit);
    const double transfer_s = seconds(instance.quickest->least_ns);
    for (const CollectiveInstanceRow& row : instance.rows) {
      CollectiveSample& sample = collectives_[catalog_.find_node(row.node)];
      sample.weight += weight * row.ranks;
      sample.transfer_s += weight * row.ranks * transfer_s;
      sample.members = std::max(sample.members, row.members);
      sample.caused_s[instance.quickest->last_rank] +=
          weight * std::max(0.0, seconds(row.total_ns) - row.ranks * transfer_s);
    }
  }
  for (CollectiveSample& sample : collectives_) {
    sample.transfer_s = ratio(sample.transfer_s, sample.weight);
    if (is_exact_) sample.caused_s.clear();
  }
}

// The rate of a size is the lower quartile of its calls: even where one side always waits, the
// other side's calls show the transfer alone.
void WaitSplit::measure_transfers(const profile::Tables& shared) {
  seconds_per_byte_.fill(kSlowestSecondsPerByte);
  const auto rate = [](const profile::TransferRow& row) {
    return ratio(seconds(row.total_ns), row.bytes);
  };
  std::array<std::vector<profile::TransferRow>, kSizeClasses> by_size;
  for (const auto& row : shared.rows<profile::TransferRow>()) {
    if (row.size_class < kSizeClasses && rate(row) >= kFastestSecondsPerByte) {
      by_size[row.size_class].push_back(row);
    }
  }
  for (std::size_t size = 0; size < kSizeClasses; ++size) {
    double calls = 0;
    for (const auto& row : by_size[size]) calls += row.calls;
    double seen = 0;
    for (const auto& row : by_size[size]) {
      if ((seen += row.calls) < calls / 4) continue;
      seconds_per_byte_[size] = std::min(rate(row), kSlowestSecondsPerByte);
      break;
    }
  }
}

void WaitSplit::split(RankData& data) {
  split_messages(data);
  split_polls(data);
  split_collectives(data);
  if (is_exact_) take_exact_waits(data);
}

// The estimate remains only for the part of a node's time that the trace cannot explain.
void WaitSplit::take_exact_waits(RankData& data) {
  const auto measure_of = [&](const auto& row) {
    const Index node = catalog_.find_node(row.node);
    const profile::RegionKind kind = catalog_.nodes()[node].kind;
    const bool can_wait = is_mpi(kind) && kind != profile::RegionKind::kMpiLifecycle;
    return can_wait ? find_measure(data, row.thread, node) : nullptr;
  };
  for (const auto& row : data.tables.rows<profile::TracedCallRow>()) {
    Measure* measure = measure_of(row);
    if (measure == nullptr) continue;
    const double explained =
        ratio(seconds(row.self_ns) - seconds(row.unpaired_ns), measure->account_s);
    measure->wait_s *= explained > kNearlyWhole ? 0 : 1 - std::max(explained, 0.0);
  }
  for (const auto& row : data.tables.rows<profile::ExactWaitRow>()) {
    if (Measure* measure = measure_of(row)) {
      measure->wait_s = std::min(measure->wait_s + seconds(row.wait_ns), measure->account_s);
    }
  }
  for (const auto& row : data.tables.rows<profile::CausedWaitRow>()) {
    collectives_[catalog_.find_node(row.node)].caused_s[data.rank] += seconds(row.wait_ns);
  }
}

void WaitSplit::split_collectives(RankData& data) const {
  for (ThreadData& thread : data.threads) {
    for (Measure& measure : thread.measures) {
      const CollectiveSample& sample = collectives_[measure.node];
      if (sample.weight > 0 && measure.node != 0 && sample.members > 1) {
        measure.wait_s = std::max(0.0, measure.account_s - measure.visits * sample.transfer_s);
      }
    }
  }
}

void WaitSplit::split_messages(RankData& data) const {
  const auto add_wait = [&](std::uint32_t thread, Id node, double wait_s) {
    const Index index = catalog_.find_node(node);
    if (!profile::is_mpi(catalog_.nodes()[index].kind)) return;
    if (Measure* measure = find_measure(data, thread, index)) measure->wait_s += wait_s;
  };
  std::set<std::pair<std::uint32_t, Id>> warmed_up;
  for (const auto& row : data.tables.rows<profile::SlowCallRow>()) {
    const double transfer_s =
        kLatency * std::max(row.calls, row.messages) +
        row.bytes * seconds_per_byte_[std::min<std::size_t>(row.size_class, kSizeClasses - 1)];
    const double time_s = seconds(row.total_ns);
    if (time_s <= kTolerance * transfer_s) continue;
    // A site's first transfer is slow on both sides, since it touches new pages.
    const bool may_be_first = row.calls == 1 && time_s <= row.bytes * kSlowestSecondsPerByte;
    if (may_be_first && warmed_up.emplace(row.thread, row.node).second) continue;
    add_wait(row.thread, row.node, time_s - transfer_s);
  }
  // A call that had not returned when the run died.
  for (const auto& row : data.tables.rows<profile::OpenVisitRow>()) {
    if (profile::synchronises(catalog_.nodes()[catalog_.find_node(row.node)].kind)) {
      add_wait(row.thread, row.node, seconds(row.open_ns));
    }
  }
}

void WaitSplit::split_polls(RankData& data) const {
  for (const auto& row : data.details) {
    if (row.metric != id_of(profile::kEmptyPollTimeMetric)) continue;
    if (Measure* measure = find_measure(data, row.thread, catalog_.find_node(row.node))) {
      measure->wait_s += seconds(row.value);
    }
  }
}

}  // namespace waitscope::analysis
