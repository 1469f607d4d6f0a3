#include "reports/analysis/placement_totals.h"

#include <algorithm>
#include <cstdlib>

#include "aggregator/profile/placement_rows.h"
#include "reports/analysis/names.h"
#include "support/words.h"

namespace waitscope::analysis {
namespace {

constexpr std::uint64_t kMostCores = 1 << 16;

using CoreRange = std::pair<std::uint32_t, std::uint32_t>;  // The first, and one past the last.

// Reads "0-3,8".
std::vector<CoreRange> core_ranges(const std::string& list) {
  std::vector<CoreRange> ranges;
  for (const std::string& piece : split(list, ",")) {
    char* end = nullptr;
    const std::uint64_t first = std::strtoull(piece.c_str(), &end, 10);
    const std::uint64_t last = *end == '-' ? std::strtoull(end + 1, nullptr, 10) : first;
    if (first <= last && last < kMostCores) ranges.emplace_back(first, last + 1);
  }
  return ranges;
}

void judge(HostPlacement& host, const std::map<std::string, std::uint32_t>& threads_by_cores) {
  std::vector<CoreRange> all;
  for (const auto& [list, threads] : threads_by_cores) {
    std::uint64_t cores = 0;
    for (const CoreRange& range : core_ranges(list)) {
      cores += range.second - range.first;
      all.push_back(range);
    }
    host.overlaps |= threads > 1;
    host.is_oversubscribed |= threads > cores;
  }
  std::ranges::sort(all);
  std::uint32_t covered_until = 0;
  for (const auto& [first, end] : all) {
    host.overlaps |= first < covered_until;
    host.allowed_cores += std::max(end, covered_until) - std::max(first, covered_until);
    covered_until = std::max(end, covered_until);
  }
  host.is_oversubscribed |= host.threads > host.allowed_cores;
}

}  // namespace

void PlacementTotals::add(const RankData& data, const Rank& rank) {
  Placement& placement = analysis_.placement;
  placement.hosts.resize(analysis_.run.hosts.size());
  threads_by_cores_.resize(placement.hosts.size());
  HostPlacement& host = placement.hosts[rank.host];
  ++host.ranks;
  const auto uses = data.tables.rows<profile::CoreUseRow>();
  auto use = uses.begin();
  for (const profile::PlacementRow& row : data.tables.rows<profile::PlacementRow>()) {
    if (row.allowed_cores.empty()) continue;
    ++host.threads;
    host.cores = std::max(host.cores, row.host_cores);
    ++threads_by_cores_[rank.host][row.allowed_cores];
    if (placement.threads.size() == Placement::kMostThreads) continue;
    ThreadPlacement thread{rank.rank, row.thread,
                           rank.host, plain_text(row.allowed_cores),
                           {},        row.involuntary_switches};
    if (row.has_run_delay) thread.run_delay_s = seconds(row.run_delay_ns);
    for (; use != uses.end() && use->thread <= row.thread; ++use) {
      if (use->thread == row.thread) thread.used_cores.push_back(use->core);
    }
    placement.threads.push_back(std::move(thread));
  }
  add_concurrency(data);
}

void PlacementTotals::add_concurrency(const RankData& data) {
  std::vector<double>& times = analysis_.placement.concurrency_s;
  times.resize(std::max<std::size_t>(times.size(), 1));
  double idle_s = data.window_s + data.finalize_wait_s;
  for (const profile::ConcurrencyRow& row : data.tables.rows<profile::ConcurrencyRow>()) {
    const std::size_t busy = std::min<std::size_t>(row.busy_threads, data.threads.size());
    times.resize(std::max(times.size(), busy + 1));
    times[busy] += seconds(row.ns);
    idle_s -= seconds(row.ns);
  }
  times[0] += std::max(idle_s, 0.0);
}

void PlacementTotals::finish() {
  Placement& placement = analysis_.placement;
  for (std::size_t i = 0; i < placement.hosts.size(); ++i)
    judge(placement.hosts[i], threads_by_cores_[i]);
  // With no busy time at all, there were no timer samples to tell.
  if (placement.concurrency_s.size() == 1) placement.concurrency_s.clear();
  for (double& time_s : placement.concurrency_s) time_s /= analysis_.ranks.size();
}

}  // namespace waitscope::analysis
