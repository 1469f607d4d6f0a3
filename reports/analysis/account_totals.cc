#include "reports/analysis/account_totals.h"

#include <algorithm>

#include "reports/analysis/names.h"

namespace waitscope::analysis {
namespace {

constexpr std::size_t kMostUserRegionsInLanes = 256;

void add_account(TimeAccount& total, double& least_mpi_share, const TimeAccount& time) {
  total += time;
  if (time.total_s() > 0)
    least_mpi_share = std::min(least_mpi_share, time.mpi_s() / time.total_s());
}

}  // namespace

void AccountTotals::add(const RankData& data, const RankAccounts& accounts,
                        std::vector<Lane>& lanes) {
  Rank& rank = add_rank(data);
  rank.threads = accounts.thread_count;
  analysis_.run.threads += rank.threads;
  for (std::size_t i = 0; i < lanes.size(); ++i) rank.time += lanes[i].time = accounts.whole[i];
  add_account(analysis_.time, mpi_share_, rank.time);
  for (const auto& [region, threads] : accounts.user_regions) {
    TimeAccount time;
    for (std::size_t i = 0; i < lanes.size(); ++i) {
      time += threads[i];
      if (region >= kMostUserRegionsInLanes) continue;
      lanes[i].user_regions.resize(region + 1);
      lanes[i].user_regions[region] = threads[i];
    }
    add_account(analysis_.user_regions[region].time, user_mpi_shares_[region], time);
  }
}

void AccountTotals::finish() {
  const Measured& measured = analysis_.run.measured;
  analysis_.efficiency = efficiency_of(analysis_.time, mpi_share_, measured);
  for (std::size_t i = 0; i < kTimeClasses.size(); ++i) {
    SpreadMeter meter;
    for (const Rank& rank : analysis_.ranks) meter.add(rank.rank, rank.time.classes[i]);
    analysis_.time_by_rank[i] = meter.over(analysis_.ranks.size());
  }
  for (std::size_t i = 0; i < user_mpi_shares_.size(); ++i) {
    UserRegion& region = analysis_.user_regions[i];
    region.efficiency = efficiency_of(region.time, user_mpi_shares_[i], measured);
  }
}

Rank& AccountTotals::add_rank(const RankData& data) {
  RunFacts& run = analysis_.run;
  run.wall_s = std::max(run.wall_s, data.window_s + data.finalize_wait_s);
  run.paused_s = std::max(run.paused_s, seconds(data.row.account_paused_ns));
  run.startup_s = std::max(run.startup_s, seconds(data.row.account_begin_ns));
  const auto [host, is_new] = hosts_.try_emplace(data.row.host, run.hosts.size());
  if (is_new) run.hosts.push_back(plain_text(data.row.host));
  return analysis_.ranks.emplace_back(Rank{.rank = data.rank,
                                           .host = host->second,
                                           .finished = data.row.finished,
                                           .wall_s = data.window_s,
                                           .finalize_wait_s = data.finalize_wait_s,
                                           .peak_resident_bytes = data.row.peak_resident_bytes,
                                           .tool_bytes = data.row.tool_bytes});
}

}  // namespace waitscope::analysis
