#include "reports/analysis/timeline.h"

#include <algorithm>

namespace waitscope::analysis {
namespace {

using Amounts = std::array<double, profile::kActivityCount>;

// `begin` and `end` count bins. What lies outside the account is dropped.
void spread(const Amounts& amounts, double begin, double end, std::vector<TimelineBin>& bins) {
  const double last = std::min<double>(end, Analysis::kTimelineBins);
  if (!(begin < last)) return;
  for (auto bin = static_cast<std::size_t>(std::max(begin, 0.0)); bin < last; ++bin) {
    const double overlap = std::min<double>(last, bin + 1) - std::max<double>(begin, bin);
    const double share = overlap / (end - begin);
    for (std::size_t i = 0; i < amounts.size(); ++i) bins[bin][i] += amounts[i] * share;
  }
}

}  // namespace

void add_timelines(const RankData& rank, double bin_s, std::vector<Lane>& lanes) {
  const auto rows = rank.tables.rows<profile::TimelineRow>();
  if (bin_s <= 0 || rows.empty()) return;
  const double origin_s = seconds(rank.row.account_begin_ns);
  for (const profile::TimelineRow& row : rows) {
    const ThreadData* thread = rank.find_thread(row.thread);
    if (thread == nullptr) continue;
    std::vector<TimelineBin>& bins = lanes[thread - rank.threads.data()].timeline;
    bins.resize(Analysis::kTimelineBins);
    const double begin = (seconds(row.begin_ns) - origin_s) / bin_s;
    spread({seconds(row.compute_ns), seconds(row.mpi_ns), seconds(row.omp_wait_ns),
            seconds(row.omp_overhead_ns), seconds(row.lock_ns), seconds(row.io_ns),
            seconds(row.idle_ns)},
           begin, begin + seconds(row.width_ns) / bin_s, bins);
  }
  if (rank.finalize_wait_s == 0) return;
  Amounts waiting{};
  waiting[static_cast<std::size_t>(profile::Activity::kMpi)] = rank.finalize_wait_s;
  lanes.front().timeline.resize(Analysis::kTimelineBins);
  spread(waiting, rank.window_s / bin_s, (rank.window_s + rank.finalize_wait_s) / bin_s,
         lanes.front().timeline);
}

}  // namespace waitscope::analysis
