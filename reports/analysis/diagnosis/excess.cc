#include "reports/analysis/diagnosis/excess.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>

#include "aggregator/profile/sample_rows.h"
#include "aggregator/profile/wait_rows.h"

namespace waitscope::analysis {
namespace {

// Cores differ in speed from moment to moment, so a smaller excess shows nothing about the code.
constexpr double kLeastRelativeExcess = 0.12;
// In standard deviations. The first follows an exact difference; the second stands alone.
constexpr double kSignificantByRank = 2.5;
constexpr double kSignificantByMix = 3.2;

struct Sides {
  double late_s = 0;
  double waiting_s = 0;

  double extra_s() const { return late_s - waiting_s; }
};

// Names an inlined function only if it holds the excess while much of its host does not.
Excess narrowed(const Suspects& suspects, Index whole, const Sides& all,
                const std::map<Index, Sides>& parts) {
  for (const auto& [suspect, part] : parts) {
    if (suspect != whole && suspects[suspect].whole == whole &&
        part.extra_s() >= 0.75 * all.extra_s() &&
        all.waiting_s - part.waiting_s >= 0.3 * all.late_s) {
      return {suspect, part.extra_s(), part.late_s};
    }
  }
  return {whole, all.extra_s(), all.late_s};
}

void sort_by_size(std::vector<Excess>& excesses) {
  std::ranges::stable_sort(excesses, std::greater{}, &Excess::extra_s);
}

}  // namespace

std::vector<Excess> excess_by_rank(const Evidence& evidence, const Amounts& late,
                                   const Amounts& waiting) {
  // A rank in the middle of a chain is on both sides, and cancels out.
  std::vector<double> net(evidence.ranks.size());
  const auto add_side = [&](const Amounts& side, double sign) {
    for (const auto& [number, share] : side) {
      if (const RankEvidence* rank = evidence.find_rank(number))
        net[rank - evidence.ranks.data()] += sign * share;
    }
  };
  add_side(late, 1);
  add_side(waiting, -1);

  struct Whole : Sides {
    double extra_cpu_s = 0;
    double variance = 0;
  };
  const Suspects& suspects = evidence.suspects;
  std::vector<Sides> by_suspect(suspects.size());
  std::vector<Whole> wholes(suspects.size());
  for (std::size_t i = 0; i < net.size(); ++i) {
    const RankEvidence& rank = evidence.ranks[i];
    if (net[i] == 0) continue;
    for (const auto& [suspect, seconds] : rank.suspects) {
      const bool is_sampled = suspects[suspect].function != kNone;
      const double amount = std::abs(net[i]) * seconds * (is_sampled ? rank.stretch : 1);
      Whole& whole = wholes[suspects[suspect].whole];
      (net[i] > 0 ? whole.late_s : whole.waiting_s) += amount;
      (net[i] > 0 ? by_suspect[suspect].late_s : by_suspect[suspect].waiting_s) += amount;
      whole.extra_cpu_s += net[i] * seconds;
      if (!is_sampled) continue;
      const double elsewhere = std::max(0.1, 1 - ratio(seconds, rank.window_s));
      whole.variance += net[i] * net[i] * seconds * evidence.sample_period_s * elsewhere;
    }
  }

  std::map<Index, Sides> parts;
  for (Index suspect = 0; suspect < by_suspect.size(); ++suspect) {
    if (suspects[suspect].whole != suspect && by_suspect[suspect].extra_s() > 0)
      parts[suspect] = by_suspect[suspect];
  }
  std::vector<Excess> excesses;
  for (Index suspect = 0; suspect < wholes.size(); ++suspect) {
    const Whole& whole = wholes[suspect];
    // By processor time too, since a rank that was pushed aside is slow in every function.
    if (std::min(whole.extra_s(), whole.extra_cpu_s) >
        std::max(kSignificantByRank * std::sqrt(whole.variance),
                 kLeastRelativeExcess * whole.waiting_s)) {
      excesses.push_back(narrowed(suspects, suspect, whole, parts));
    }
  }
  sort_by_size(excesses);
  return excesses;
}

void LeadUps::Group::add(const Group& other) {
  for (const auto& [suspect, amount] : other.seconds) seconds[suspect] += amount;
  samples += other.samples;
}

LeadUps::LeadUps(Evidence& evidence) : evidence_(evidence) {
  const auto find_node = [&](Id id) { return evidence.counts_as[evidence.catalog.find_node(id)]; };
  const bool weights_are_time = evidence.shared.only_row<profile::SamplingRow>().event.empty();
  std::map<std::tuple<Index, Index, std::uint32_t>, Group> groups;
  for (const auto& row : evidence.shared.rows<profile::LeadUpRow>()) {
    const Index node = find_node(row.node);
    const Index call = find_node(row.first_call);
    const Node& sampled = evidence.tree[node];
    const bool is_work = profile::activity_of(sampled.kind) == profile::Activity::kCompute;
    const bool is_stray = !profile::is_mpi(evidence.tree[call].kind) &&
                          sampled.parallel != evidence.tree[call].parallel;
    if (is_stray || (is_work && row.frame == 0)) continue;
    Group& group = groups[{call, find_node(row.longest_call), std::min(row.duration_class, 64U)}];
    group.seconds[is_work ? evidence.suspects.of_sample(node, row.frame)
                          : evidence.suspects.of_node(node)] +=
        weights_are_time ? seconds(row.weight) : row.samples * evidence.sample_period_s;
    group.samples += row.samples;
  }
  for (auto& [key, group] : groups) {
    const auto [first_call, longest_call, duration_class] = key;
    entries_.push_back(
        {first_call, longest_call, std::ldexp(0.7e-9, duration_class), std::move(group)});
  }
}

LeadUps::Group LeadUps::before_waits(Index node, double threshold_s) const {
  Group group;
  for (const Entry& entry : entries_) {
    if (entry.longest_call == node && entry.duration_s >= threshold_s) group.add(entry.group);
  }
  return group;
}

LeadUps::Group LeadUps::before_no_waits(Index node, double threshold_s) const {
  std::set<Index> first_calls{node};
  for (const Entry& entry : entries_) {
    if (entry.longest_call == node && entry.duration_s >= threshold_s)
      first_calls.insert(entry.first_call);
  }
  return before_quick([&](Index call) { return first_calls.contains(call); }, threshold_s);
}

LeadUps::Group LeadUps::before_quick(const std::function<bool(Index)>& is_wanted,
                                     double threshold_s) const {
  Group group;
  for (const Entry& entry : entries_) {
    if (entry.duration_s < threshold_s && is_wanted(entry.first_call)) group.add(entry.group);
  }
  return group;
}

Tally LeadUps::share_before(const std::function<bool(Index)>& is_wanted) const {
  Tally shares;
  Tally all;
  for (const Entry& entry : entries_) {
    if (!profile::is_mpi(evidence_.catalog.nodes()[entry.first_call].kind)) continue;
    const bool counts = is_wanted(entry.first_call);
    for (const auto& [suspect, seconds] : entry.group.seconds) {
      all[evidence_.suspects[suspect].whole] += seconds;
      if (counts) shares[evidence_.suspects[suspect].whole] += seconds;
    }
  }
  for (auto& [suspect, share] : shares) share = ratio(share, all[suspect]);
  return shares;
}

// The groups hold unknown numbers of steps, so they are brought to one scale by the functions that
// are not in excess. Those that are get taken out one by one, the clearest first.
std::vector<Excess> excess_by_mix(const Suspects& suspects, const LeadUps::Group& late,
                                  const LeadUps::Group& waiting) {
  const Sides all{sum_of(late.seconds), sum_of(waiting.seconds)};
  Sides rest = all;
  const double period_s = ratio(rest.late_s + rest.waiting_s, late.samples + waiting.samples);
  std::map<Index, Sides> parts;
  for (const auto& [suspect, seconds] : late.seconds) parts[suspect].late_s = seconds;
  for (const auto& [suspect, seconds] : waiting.seconds) parts[suspect].waiting_s = seconds;
  std::map<Index, Sides> wholes;
  for (const auto& [suspect, part] : parts) {
    Sides& whole = wholes[suspects[suspect].whole];
    whole.late_s += part.late_s;
    whole.waiting_s += part.waiting_s;
  }
  const auto deviations = [&](const Sides& one) {
    if (rest.late_s < period_s || rest.waiting_s < period_s) return 0.0;
    const double pooled = (one.late_s + one.waiting_s) / (rest.late_s + rest.waiting_s);
    const double variance =
        pooled * (1 - pooled) * period_s * (1 / rest.late_s + 1 / rest.waiting_s);
    const double late_share = one.late_s / rest.late_s;
    const double waiting_share = one.waiting_s / rest.waiting_s;
    if (late_share * (1 - waiting_share) <
        (1 + 2 * kLeastRelativeExcess) * waiting_share * (1 - late_share))
      return 0.0;
    return variance > 1e-12 ? (late_share - waiting_share) / std::sqrt(variance) : 0;
  };
  std::map<Index, Sides> flagged;
  const auto flag_among = [&](std::map<Index, Sides>& candidates) {
    while (!candidates.empty() && flagged.size() < 16) {
      const auto clearest = std::ranges::max_element(
          candidates, {}, [&](const auto& entry) { return deviations(entry.second); });
      if (deviations(clearest->second) < kSignificantByMix) break;
      rest = {rest.late_s - clearest->second.late_s, rest.waiting_s - clearest->second.waiting_s};
      flagged.insert(candidates.extract(clearest));
    }
  };
  flag_among(wholes);
  // All the work may be inlined into one function.
  if (flagged.empty()) {
    std::map<Index, Sides> candidates = parts;
    flag_among(candidates);
  }

  // With next to nothing in common, the groups are not the same step done at two speeds.
  if (rest.late_s < all.late_s / 20) return {};
  // Too little may be left to set the scale.
  const Sides& gauge = rest.waiting_s < all.waiting_s / 5 ? all : rest;
  const double scale = ratio(gauge.late_s, gauge.waiting_s);
  for (auto& [suspect, part] : parts) part.waiting_s *= scale;
  std::vector<Excess> excesses;
  for (const auto& [suspect, sides] : flagged) {
    const Sides scaled{sides.late_s, sides.waiting_s * scale};
    if (scaled.extra_s() > 0) excesses.push_back(narrowed(suspects, suspect, scaled, parts));
  }
  sort_by_size(excesses);
  return excesses;
}

}  // namespace waitscope::analysis
