#include "reports/analysis/accounting.h"

#include <algorithm>

namespace waitscope::analysis {
namespace {

using profile::ThreadRole;

// Time counts towards this many enclosing user regions, from the innermost on.
constexpr int kMostNestedUserRegions = 128;

// What one thread did in the whole run or in a user region.
struct Tally {
  TimeAccount own;
  double team_s = 0;       // The part during which all of the rank's capacity counts.
  double lone_wait_s = 0;  // In MPI outside parallel regions.
  double lone_transfer_s = 0;

  void add(const Node& node, const Measure& measure, bool counts_capacity) {
    if (counts_capacity) team_s += measure.account_s;
    const TimeClass time_class = time_class_of(node.kind);
    if (time_class != TimeClass::kMpiTransfer) {
      own[time_class] += measure.account_s - measure.runtime_s;
      own[TimeClass::kOmpOverhead] += measure.runtime_s;
      return;
    }
    const double wait_s = waiting_s(node, measure);
    own[TimeClass::kMpiWait] += wait_s;
    own[TimeClass::kMpiTransfer] += measure.account_s - wait_s;
    if (node.parallel != kNone) return;
    lone_wait_s += wait_s;
    lone_transfer_s += measure.account_s - wait_s;
  }
};

bool is_worker(const ThreadData& thread) { return thread.row.role == ThreadRole::kOpenMpWorker; }

// Threads that live one after another are not several threads' worth of capacity.
std::uint32_t most_alive_at_once(std::vector<std::pair<std::uint64_t, int>> births_and_deaths) {
  std::ranges::sort(births_and_deaths);
  int alive = 0, most = 0;
  for (const auto& [instant, change] : births_and_deaths) most = std::max(most, alive += change);
  return most;
}

// Adds the time of the `spare` threads beside the primary one that no team was using.
std::vector<TimeAccount> settle(const std::vector<Tally>& tallies, const RankData& rank,
                                double spare) {
  std::vector<TimeAccount> accounts;
  accounts.reserve(tallies.size());
  for (const Tally& tally : tallies) accounts.push_back(tally.own);
  if (spare == 0) return accounts;

  const Tally& primary = tallies.front();
  double idle_s = spare * primary.team_s;
  std::vector<double> free_s(tallies.size());
  double all_free_s = 0;
  for (std::size_t i = 0; i < tallies.size(); ++i) {
    if (!is_worker(rank.threads[i])) continue;
    idle_s -= tallies[i].team_s;
    free_s[i] = std::max(primary.team_s - tallies[i].team_s, 0.0);
    all_free_s += free_s[i];
  }
  if (idle_s <= 0) return accounts;
  const double lone_s = primary.lone_wait_s + primary.lone_transfer_s;
  const double in_mpi_s = std::min(idle_s, spare * lone_s);
  for (std::size_t i = 0; i < tallies.size(); ++i) {
    const double share = ratio(free_s[i], all_free_s);
    accounts[i][TimeClass::kMpiWait] += share * in_mpi_s * ratio(primary.lone_wait_s, lone_s);
    accounts[i][TimeClass::kMpiTransfer] +=
        share * in_mpi_s * ratio(primary.lone_transfer_s, lone_s);
    accounts[i][TimeClass::kOmpSerial] += share * (idle_s - in_mpi_s);
  }
  return accounts;
}

}  // namespace

RankAccounts::RankAccounts(const RankData& rank, const Catalog& catalog, const Analysis& analysis) {
  const std::vector<Node>& nodes = catalog.nodes();
  std::vector<Tally> tallies(rank.threads.size());
  std::map<Index, std::vector<Tally>> user_tallies;
  std::uint32_t workers = 0;
  std::vector<std::pair<std::uint64_t, int>> lives;
  for (std::size_t i = 0; i < rank.threads.size(); ++i) {
    const ThreadData& thread = rank.threads[i];
    // The threads of an unmeasured OpenMP runtime would all seem to compute.
    if (!analysis.run.measured.openmp && thread.row.role != ThreadRole::kPrimary) continue;
    if (is_worker(thread)) ++workers;
    if (thread.row.role == ThreadRole::kProgram) {
      lives.insert(lives.end(), {{thread.row.begin_ns, 1}, {thread.row.end_ns, -1}});
    }
    for (const Measure& measure : thread.measures) {
      if (thread.is_idle_in(measure.node)) continue;
      const Node& node = nodes[measure.node];
      tallies[i].add(node, measure, true);
      Index user = node.user_node;
      for (int depth = 0; user != kNone && depth < kMostNestedUserRegions; ++depth) {
        const Index region = analysis.paths[nodes[user].path].user_region;
        user_tallies.try_emplace(region, tallies.size())
            .first->second[i]
            .add(node, measure, nodes[user].parallel == kNone);
        user = nodes[user].outer_user_node;
      }
    }
  }
  // Teams that the program's own threads lead have their first threads counted already.
  const std::uint32_t spare = std::min(std::max(rank.row.capacity, 1U) - 1, workers);
  thread_count = 1 + spare + most_alive_at_once(std::move(lives));
  whole = settle(tallies, rank, spare);
  for (const auto& [region, parts] : user_tallies)
    user_regions[region] = settle(parts, rank, spare);
}

}  // namespace waitscope::analysis
