#include "reports/analysis/standstill_finder.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "reports/analysis/quantities.h"
#include "reports/analysis/wait_graph.h"

namespace waitscope::analysis {
namespace {

using profile::Awaited;
using profile::WaitingRow;

// A shorter wait may be a message on its way, or an accident of when the snapshots were taken.
constexpr double kLongWaitSeconds = 1;
constexpr std::size_t kMostWaitsTold = 6;

std::string peers_text(const std::vector<WaitingRow>& waiting, Awaited what, const char* word) {
  std::set<std::uint32_t> peers;
  for (const WaitingRow& row : waiting) {
    if (row.what == what) peers.insert(row.peer);
  }
  if (peers.empty()) return "";
  if (peers.contains(profile::kAnySource)) return fmt::format(" {} any rank", word);
  if (peers.contains(profile::kOutsideWorld)) return fmt::format(" {} another job", word);
  return fmt::format(" {} {}", word, ranges_text(std::vector(peers.begin(), peers.end())));
}

}  // namespace

void StandstillFinder::add(const RankData& rank) {
  Position& position = positions_[rank.rank];
  position = {.is_finished = rank.row.finished, .snapshot_unix_ns = rank.row.capture_unix_ns};
  for (const auto& row : rank.tables.rows<profile::CommunicatorRow>()) {
    if (row.size < 2) continue;
    communicators_[row.id].size = row.size;
    communicators_[row.id].sequence_by_rank.emplace_back(rank.rank, row.sequence);
  }
  if (position.is_finished) return;

  std::map<std::uint32_t, profile::OpenVisitRow> innermost;
  for (const auto& visit : rank.tables.rows<profile::OpenVisitRow>())
    innermost[visit.thread] = visit;
  bool has_working_thread = false;
  double shortest_mpi_s = kLongWaitSeconds;
  std::pair<bool, double> shown{false,
                                -1};  // The longest call of MPI, or else the primary thread's.
  for (const ThreadData& thread : rank.threads) {
    const auto visit = innermost.find(thread.row.thread);
    if (visit == innermost.end()) {
      has_working_thread |= thread.row.role != profile::ThreadRole::kOpenMpWorker &&
                            thread.row.end_ns >= rank.row.account_end_ns;
      continue;
    }
    const Node& node = catalog_.nodes()[catalog_.find_node(visit->second.node)];
    const std::pair candidate{is_mpi(node.kind), seconds(visit->second.open_ns)};
    const profile::Activity activity = activity_of(node.kind);
    has_working_thread |=
        activity == profile::Activity::kCompute || activity == profile::Activity::kIo;
    if (candidate.first) shortest_mpi_s = std::min(shortest_mpi_s, candidate.second);
    if ((!candidate.first && thread.row.thread != 0) || candidate < shown) continue;
    shown = candidate;
    position.region = node.region;
    position.open_s = candidate.second;
  }
  position.waiting = rank.tables.rows<WaitingRow>();
  position.is_held = shown.first && shortest_mpi_s >= kLongWaitSeconds && !has_working_thread;
}

std::string StandstillFinder::doing(const Position& position, bool with_peers) const {
  if (position.is_finished) return analysis_.run.uses_mpi ? "at MPI_Finalize" : "finished";
  if (position.region == kNone) return "computing";
  const Region& region = analysis_.regions[position.region];
  const std::string place = analysis_.code.short_text(region.site);
  return fmt::format("in {}{}{}{}", region.name,
                     with_peers ? peers_text(position.waiting, Awaited::kReceive, "from") : "",
                     with_peers ? peers_text(position.waiting, Awaited::kSend, "to") : "",
                     place.empty() ? "" : " (" + place + ")");
}

std::string StandstillFinder::describe(std::uint32_t rank) const {
  const auto found = positions_.find(rank);
  if (found == positions_.end()) return fmt::format("rank {} has left no snapshot", rank);
  return fmt::format("rank {} is {}", rank, doing(found->second, true));
}

std::vector<Whereabouts> StandstillFinder::group(bool only_held) const {
  std::vector<Whereabouts> places;
  std::map<std::pair<bool, Index>, std::size_t> place_of;
  for (const auto& [rank, position] : positions_) {
    if (only_held && !position.is_held) continue;
    const auto [entry, is_new] =
        place_of.try_emplace({position.is_finished, position.region}, places.size());
    if (is_new) places.emplace_back();
    Whereabouts& place = places[entry->second];
    place.ranks.push_back(rank);
    if (place.ranks.size() <= 2) place.doing = doing(position, is_new);
    if (position.region == kNone) continue;
    place.least_s = std::min(place.least_s.value_or(position.open_s), position.open_s);
    place.most_s = std::max(place.most_s.value_or(0), position.open_s);
  }
  return places;
}

std::vector<std::uint32_t> StandstillFinder::absent_from(const WaitingRow& collective) const {
  std::vector<std::uint32_t> absent;
  const auto members = communicators_.find(collective.communicator);
  if (members == communicators_.end()) return absent;
  for (const auto& [rank, sequence] : members->second.sequence_by_rank) {
    if (sequence < collective.sequence) absent.push_back(rank);
  }
  return absent;
}

std::vector<std::uint32_t> StandstillFinder::find_cycle() const {
  // Waiter 0 stands for all that is unknown. A collective is a waiter too, which keeps the graph as
  // small as the job, and so is "any member of a communicator".
  std::vector<Waiter> waiters(1);
  std::vector<std::uint32_t> rank_of(1);
  std::map<std::uint32_t, Index> waiter_of;
  for (const auto& [rank, position] : positions_) {
    waiter_of[rank] = waiters.size();
    rank_of.push_back(rank);
    waiters.push_back({.can_move = !position.is_finished && !position.is_held});
  }
  const auto waiter_of_rank = [&](std::uint32_t rank) {
    return waiter_of.contains(rank) ? waiter_of[rank] : 0;
  };
  std::map<std::pair<Id, std::uint64_t>, Index> shared_waiters;
  const auto waiter_of_members = [&](WaitingRow row) {
    if (row.what != Awaited::kCollective) row.sequence = ~std::uint64_t{0};
    const auto [entry, is_new] =
        shared_waiters.try_emplace({row.communicator, row.sequence}, waiters.size());
    if (!is_new) return entry->second;
    Waiter& members = waiters.emplace_back();
    for (const std::uint32_t rank : absent_from(row))
      members.awaits.push_back(waiter_of_rank(rank));
    const auto known = communicators_.find(row.communicator);
    members.can_move =
        members.awaits.empty() || known->second.sequence_by_rank.size() < known->second.size;
    return entry->second;
  };
  for (const auto& [rank, position] : positions_) {
    if (!position.is_held) continue;
    std::vector<Index> awaits;
    for (const WaitingRow& row : position.waiting) {
      const bool has_one_peer = row.what != Awaited::kCollective && row.peer != profile::kAnySource;
      awaits.push_back(has_one_peer ? waiter_of_rank(row.peer) : waiter_of_members(row));
    }
    waiters[waiter_of[rank]] = {awaits.empty(), awaits};
  }

  // Snapshots are taken at different times, so the waits must be known to have overlapped.
  std::vector<std::uint32_t> cycle;
  double latest_begin_s = 0;
  double earliest_snapshot_s = 1e300;
  for (const Index waiter : find_deadlock(std::move(waiters))) {
    if (waiter >= rank_of.size()) continue;
    const Position& position = positions_.at(cycle.emplace_back(rank_of[waiter]));
    latest_begin_s = std::max(latest_begin_s, seconds(position.snapshot_unix_ns) - position.open_s);
    earliest_snapshot_s = std::min(earliest_snapshot_s, seconds(position.snapshot_unix_ns));
  }
  return latest_begin_s < earliest_snapshot_s ? cycle : std::vector<std::uint32_t>();
}

std::string StandstillFinder::explain(const Whereabouts& held) const {
  std::string text =
      fmt::format("Waiting: {} {} for {:.0f} s", ranks_text(held.ranks), held.doing, *held.most_s);
  std::set<std::uint32_t> peers;
  for (const std::uint32_t rank : held.ranks) {
    for (const WaitingRow& row : positions_.at(rank).waiting) {
      if (row.what != Awaited::kCollective) {
        if (row.peer < profile::kOutsideWorld && !std::ranges::binary_search(held.ranks, row.peer))
          peers.insert(row.peer);
      } else if (const auto absent =
                     rank == held.ranks.front() ? absent_from(row) : std::vector<std::uint32_t>();
                 !absent.empty()) {
        text += fmt::format("; {} {} not reached it", ranks_text(absent),
                            absent.size() == 1 ? "has" : "have");
        peers.insert(absent.front());
      }
    }
  }
  if (!peers.empty()) text += "; " + describe(*peers.begin());
  return text + ".";
}

Standstill StandstillFinder::finish() const {
  Standstill standstill{.places = group(false), .oldest_snapshot_unix_ns = ~std::uint64_t{0}};
  for (const auto& [rank, position] : positions_) {
    standstill.oldest_snapshot_unix_ns =
        std::min(standstill.oldest_snapshot_unix_ns, position.snapshot_unix_ns);
    standstill.newest_snapshot_unix_ns =
        std::max(standstill.newest_snapshot_unix_ns, position.snapshot_unix_ns);
  }
  std::vector<std::uint32_t> cycle = find_cycle();
  if (!cycle.empty()) {
    std::string text = "Deadlock:";
    for (std::size_t i = 0; i < std::min(cycle.size(), kMostWaitsTold); ++i) {
      const Position& position = positions_.at(cycle[i]);
      text += fmt::format(" rank {} {} for {:.0f} s;", cycle[i], doing(position, true),
                          position.open_s);
    }
    text.back() = '.';
    if (cycle.size() > kMostWaitsTold)
      text += fmt::format(" The cycle has {} ranks.", cycle.size());
    standstill.waits.push_back(text);
  }
  std::ranges::sort(cycle);
  for (const Whereabouts& held : group(true)) {
    if (standstill.waits.size() < kMostWaitsTold && !std::ranges::includes(cycle, held.ranks)) {
      standstill.waits.push_back(explain(held));
    }
  }
  return standstill;
}

}  // namespace waitscope::analysis
