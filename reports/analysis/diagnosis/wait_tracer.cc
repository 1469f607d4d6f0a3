#include "reports/analysis/diagnosis/wait_tracer.h"

#include <algorithm>
#include <cmath>

namespace waitscope::analysis {
namespace {

using profile::RegionKind;

constexpr int kLongestChain = 16;
// Samples are rough, so an excess that comes to this much of a wait is taken to be all of it.
constexpr double kNearlyAll = 0.6;

double rounded_up(double share) { return share >= kNearlyAll ? 1 : share; }

// One entry for each rank, in shares.
Amounts normalised(Amounts amounts) {
  std::ranges::sort(amounts);
  const double sum = sum_of(amounts);
  Amounts shares;
  for (const auto& [rank, amount] : amounts) {
    if (amount <= 0) continue;
    if (shares.empty() || shares.back().first != rank) shares.emplace_back(rank, 0);
    shares.back().second += amount / sum;
  }
  return shares;
}

double amount_of(const Amounts& by_rank, std::uint32_t rank) {
  const auto found = std::ranges::lower_bound(by_rank, rank, {}, &Amounts::value_type::first);
  return found != by_rank.end() && found->first == rank ? found->second : 0;
}

double share_of(const std::vector<Root>& roots) {
  double share = 0;
  for (const Root& root : roots) share += root.share;
  return share;
}

}  // namespace

bool WaitTracer::waits_for_senders(Index node) const {
  const NodeEvidence& its = inquiry_.evidence.nodes[node];
  return inquiry_.node(node).kind != RegionKind::kMpiSend &&
         its.receiving_s >= sum_of(its.waited_for) / 2;
}

// Nobody leaves such a call before all have come, so no delay outlasts it.
bool WaitTracer::holds_all_ranks(Index node) const {
  const Index region = inquiry_.node(node).region;
  if (region == kNone || split_.collective(node).members != inquiry_.analysis.run.ranks)
    return false;
  const std::string& name = inquiry_.analysis.regions[region].name;
  return name.starts_with("MPI_All") || name == "MPI_Barrier";
}

Amounts WaitTracer::late_ranks(Index node) const {
  const Evidence& evidence = inquiry_.evidence;
  const NodeEvidence& its = evidence.nodes[node];
  const Tally& came_last = split_.collective(node).caused_s;
  if (sum_of(came_last) >= its.wait_s / 2) return {came_last.begin(), came_last.end()};
  if (sum_of(its.waited_for) >= its.wait_s / 2) return its.waited_for;

  // The sample missed a rare wait, or the calls name no peer: the less a rank waited, the later it
  // was.
  const bool is_collective = inquiry_.node(node).kind == RegionKind::kMpiCollective &&
                             inquiry_.analysis.regions[inquiry_.node(node).region].ranks >=
                                 split_.collective(node).members;
  float most = 0;
  for (const auto& [rank, wait_s] : its.waiting) most = std::max(most, wait_s);
  Amounts late;
  for (const std::uint32_t rank : evidence.rank_numbers) {
    late.emplace_back(rank, most - amount_of(its.waiting, rank));
  }
  Amounts visitors = late;
  std::erase_if(visitors, [&](const auto& entry) { return !its.visitors.contains(entry.first); });
  return is_collective && sum_of(visitors) > most / 2 ? visitors : late;
}

const Parties& WaitTracer::parties(Index node) {
  const auto [entry, is_new] = parties_.try_emplace(node);
  Parties& parties = entry->second;
  if (!is_new) return parties;
  const NodeEvidence& its = inquiry_.evidence.nodes[node];
  Amounts late = late_ranks(node);
  std::erase_if(late, [&](const auto& one) { return one.first >= inquiry_.analysis.run.ranks; });
  parties.waiting = normalised(its.waiting);
  parties.late = normalised(std::move(late));
  const RegionKind kind = inquiry_.node(node).kind;
  parties.is_between_peers = kind == RegionKind::kMpiSend || kind == RegionKind::kMpiPoll ||
                             (kind != RegionKind::kMpiOneSidedSync && !its.waited_for.empty()) ||
                             kind == RegionKind::kMpiReceive;

  for (const auto& [rank, share] : parties.waiting)
    parties.mean_wait_s += share * amount_of(its.waiting, rank);
  parties.extra_wait_s = parties.mean_wait_s;
  double least_s = parties.mean_wait_s;
  double count = parties.waiting.size();
  for (const auto& [rank, share] : parties.late) {
    const double wait_s = amount_of(its.waiting, rank);
    parties.extra_wait_s -= share * wait_s;
    if (share * parties.late.size() >= 0.25) least_s = std::min(least_s, wait_s);
    if (wait_s == 0) ++count;
  }
  parties.fixed_share = std::clamp(1 - ratio(least_s * count, its.wait_s), 0.0, 1.0);
  return parties;
}

const std::vector<Root>& WaitTracer::roots(Index node) {
  // The entry stays empty while it is being traced, which ends any cycle.
  const auto [entry, is_new] = roots_.try_emplace(node);
  if (!is_new || depth_ == kLongestChain) return entry->second;
  std::vector<Root> roots;
  ++depth_;
  trace_by_rank(node, roots);
  --depth_;
  if (const double rest = 1 - share_of(roots); rest >= 0.25) trace_by_mix(node, rest, roots);
  return entry->second = std::move(roots);
}

void WaitTracer::trace_by_rank(Index node, std::vector<Root>& roots) {
  const Parties& who = parties(node);
  if (who.extra_wait_s <= 0 || who.fixed_share < 0.05) return;
  const Evidence& evidence = inquiry_.evidence;
  const Tally settled_elsewhere = inquiry_.lead_ups.share_before(
      [&](Index call) { return call != node && holds_all_ranks(call); });

  std::vector<Excess> own;
  std::vector<Excess> earlier_waits;
  double own_s = 0;
  double earlier_s = 0;
  for (const Excess& excess : excess_by_rank(evidence, who.late, who.waiting)) {
    const Suspect& suspect = evidence.suspects[excess.suspect];
    const Index call = suspect.node;
    if (excess.extra_s < 0.05 * who.extra_wait_s ||
        value_at(settled_elsewhere, suspect.whole) > 0.9)
      continue;
    if (call != kNone &&
        (call == node || call == evidence.catalog.finalize_node() || holds_all_ranks(call))) {
      continue;
    }
    const bool is_wait =
        call != kNone && evidence.nodes[call].wait_s > evidence.nodes[call].self_s / 2;
    (is_wait ? earlier_waits : own).push_back(excess);
    (is_wait ? earlier_s : own_s) += excess.extra_s;
  }

  const double explained = who.fixed_share * rounded_up((own_s + earlier_s) / who.extra_wait_s);
  // A late rank's waits may be an effect of the same fault elsewhere, so its own excess goes first.
  const double own_share =
      earlier_s == 0 ? explained : std::min(explained, who.fixed_share * own_s / who.extra_wait_s);
  double late_s = 0;
  double working_s = 0;
  for (const Excess& excess : own) late_s += excess.late_s;
  for (const auto& [number, share] : who.late) {
    const RankEvidence* rank = evidence.find_rank(number);
    if (rank != nullptr)
      working_s += share * (rank->window_s - amount_of(evidence.nodes[node].waiting, number));
  }
  if (own.size() > 1 && late_s >= 0.8 * working_s && own.front().extra_s < 0.8 * own_s) {
    roots.push_back({own.front().suspect, node, own_share, true, true});
  } else {
    for (const Excess& excess : own)
      roots.push_back({excess.suspect, node, own_share * excess.extra_s / own_s, true});
  }
  for (const Excess& excess : earlier_waits) {
    for (Root root : this->roots(evidence.suspects[excess.suspect].node)) {
      root.share *= (explained - own_share) * excess.extra_s / earlier_s;
      if (root.share > 1e-3) roots.push_back(root);
    }
  }
}

void WaitTracer::trace_by_mix(Index node, double share, std::vector<Root>& roots) {
  const Evidence& evidence = inquiry_.evidence;
  const NodeEvidence& its = evidence.nodes[node];
  const Parties& who = parties(node);
  if (who.late.empty() || who.waiting.empty()) return;
  const double threshold_s = ratio(2 * (its.self_s - its.wait_s) + its.wait_s / 2, its.visits);
  const LeadUps::Group waiting = inquiry_.lead_ups.before_waits(node, threshold_s);
  LeadUps::Group late = inquiry_.lead_ups.before_no_waits(node, threshold_s);
  if (who.is_between_peers && late.samples < waiting.samples / 4 + 4) {
    // The other end of these messages is another call, which only the late rank makes.
    const std::uint32_t peer = largest_first(who.late, 1).front().first;
    const std::uint32_t waiter = largest_first(who.waiting, 1).front().first;
    late = inquiry_.lead_ups.before_quick(
        [&](Index call) {
          const RegionKind kind = inquiry_.node(call).kind;
          const RankSet& visitors = evidence.nodes[call].visitors;
          return profile::is_mpi(kind) && kind != RegionKind::kMpiCollective &&
                 visitors.contains(peer) && !visitors.contains(waiter);
        },
        threshold_s);
  }

  std::vector<Excess> excesses = excess_by_mix(evidence.suspects, late, waiting);
  if (excesses.empty() && late.samples >= 12 && waiting.samples < late.samples / 20 &&
      who.fixed_share > 0.5) {
    // The waiting side came with nothing to do.
    const auto [suspect, seconds] = evidence.suspects.ranked(late.seconds).front();
    if (seconds > sum_of(late.seconds) / 2) excesses.push_back({suspect, seconds, seconds});
  }
  double extra_s = 0;
  for (const Excess& excess : excesses) extra_s += excess.extra_s;
  // A second of excess holds up every other rank for a second at most.
  const double others = std::max(1.0, static_cast<double>(inquiry_.analysis.run.ranks) - 1);
  const double stretch =
      1 + ratio(evidence.pushed_aside_s,
                inquiry_.analysis.time[TimeClass::kCompute] - evidence.pushed_aside_s);
  const double explained =
      share * rounded_up(ratio(extra_s * stretch * others, share * its.wait_s));
  for (const Excess& excess : excesses)
    roots.push_back({excess.suspect, node, explained * excess.extra_s / extra_s});
}

}  // namespace waitscope::analysis
