#include "reports/analysis/traffic_totals.h"

#include <fmt/core.h>

#include <algorithm>

#include "aggregator/profile/mpi_rows.h"
#include "reports/analysis/names.h"
#include "reports/analysis/ordering.h"

namespace waitscope::analysis {

template <typename Use>
void TrafficTotals::for_each_pair(std::uint32_t rank, const profile::Tables& tables,
                                  Use use) const {
  const bool has_all_ranks = profile_.ranks.size() == analysis_.run.ranks;
  for (const profile::MessageRow& row : tables.rows<profile::MessageRow>()) {
    if (row.peer >= analysis_.run.ranks) continue;
    if (row.messages_sent > 0) use(Traffic{rank, row.peer, row.messages_sent, row.bytes_sent});
    if (row.messages_received > 0 && !has_all_ranks &&
        !std::ranges::binary_search(profile_.ranks, row.peer, {}, &profile::PackedRank::rank)) {
      use(Traffic{row.peer, rank, row.messages_received, row.bytes_received});
    }
  }
}

void TrafficTotals::add(const RankData& rank) {
  Communication& all = analysis_.communication;
  for_each_pair(rank.rank, rank.tables, [&](const Traffic& pair) {
    all.messages += pair.count;
    all.bytes += pair.bytes;
    all.has_all_pairs = all.between_ranks.size() < Communication::kMostPairs;
    if (all.has_all_pairs) all.between_ranks.push_back(pair);
  });
  for (const profile::CommunicatorRow& row : rank.tables.rows<profile::CommunicatorRow>()) {
    const auto [slot, is_new] = communicators_.try_emplace(row.id, all.communicators.size());
    if (is_new) {
      all.communicators.push_back(
          {.name = row.id == profile::kOtherCommunicators ? "[further communicators]" : "",
           .created_by = plain_text(row.created_by),
           .size = row.size,
           .first_rank = rank.rank,
           .is_inter = row.is_inter});
    }
    Communicator& communicator = all.communicators[slot->second];
    if (communicator.name.empty()) communicator.name = plain_text(row.name);
    communicator.collectives += row.collectives;
    communicator.collective_bytes_sent += row.collective_bytes_sent;
    communicator.collective_bytes_received += row.collective_bytes_received;
    communicator.messages += row.messages_sent;
    communicator.bytes += row.bytes_sent;
  }
}

void TrafficTotals::finish() {
  Communication& all = analysis_.communication;
  if (!all.has_all_pairs) all.between_ranks = {};
  std::ranges::sort(all.between_ranks, {},
                    [](const Traffic& pair) { return std::pair(pair.from, pair.to); });
  sum_groups();
  for (Communicator& each : all.communicators) {
    if (!each.name.empty()) continue;
    each.name = fmt::format("{} with rank {}",
                            each.created_by.empty() ? "unnamed" : each.created_by, each.first_rank);
  }
  sort_largest_first(all.communicators,
                     [](const Communicator& each) { return each.collectives + each.messages; });
}

void TrafficTotals::sum_groups() {
  Communication& all = analysis_.communication;
  if (all.messages == 0) return;
  std::vector<Index> group_of(analysis_.run.ranks, kNone);
  for (const Rank& rank : analysis_.ranks) group_of[rank.rank] = rank.group;
  const std::size_t groups = analysis_.groups.size();
  std::vector<Traffic> matrix(groups * groups);
  const auto add_pair = [&](const Traffic& pair) {
    const Index from = group_of[pair.from];
    const Index to = group_of[pair.to];
    if (from == kNone || to == kNone) return;
    Traffic& sum = matrix[from * groups + to];
    sum = {from, to, sum.count + pair.count, sum.bytes + pair.bytes};
  };
  std::ranges::for_each(all.between_ranks, add_pair);
  if (!all.has_all_pairs) {
    for (const profile::PackedRank& rank : profile_.ranks) {
      for_each_pair(rank.rank, rank.tables(), add_pair);
    }
  }
  std::erase_if(matrix, [](const Traffic& pair) { return pair.count == 0; });
  all.between_groups = std::move(matrix);
}

}  // namespace waitscope::analysis
