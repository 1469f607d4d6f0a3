// Findings about ranks that make others wait.
#include <fmt/core.h>

#include <algorithm>

#include "reports/analysis/diagnosis/wait_tracer.h"
#include "reports/analysis/quantities.h"

namespace waitscope::analysis {
namespace {

using profile::RegionKind;

constexpr std::size_t kMostSharesShown = 16;
constexpr double kLeastShareTraced = 0.0002;

// The ranks with at least a quarter of the largest share.
std::vector<std::uint32_t> main_ranks(const Amounts& shares) {
  float most = 0;
  for (const auto& [rank, share] : shares) most = std::max(most, share);
  std::vector<std::uint32_t> ranks;
  for (const auto& [rank, share] : shares) {
    if (share >= most / 4) ranks.push_back(rank);
  }
  return ranks;
}

// The late ranks that have far more of a suspect than the waiting ones.
struct Surplus {
  std::vector<std::uint32_t> ranks;
  double their_s = 0;
  double others_s = 0;
};

Surplus surplus_of(const Evidence& evidence, Index wanted, const Parties& who) {
  const auto time_on = [&](std::uint32_t number) {
    const RankEvidence* rank = evidence.find_rank(number);
    if (rank == nullptr) return 0.0;
    double sum = 0;
    for (const auto& [suspect, seconds] : rank->suspects) {
      if (suspect == wanted || evidence.suspects[suspect].whole == wanted) sum += seconds;
    }
    return wanted == Suspects::kUnseen ? sum : sum * rank->stretch;
  };
  Surplus surplus;
  for (const auto& [rank, share] : who.waiting) surplus.others_s += share * time_on(rank);
  double most_s = surplus.others_s;
  for (const auto& [rank, share] : who.late) most_s = std::max(most_s, time_on(rank));
  for (const auto& [rank, share] : who.late) {
    if (time_on(rank) < (surplus.others_s + most_s) / 2) continue;
    surplus.ranks.push_back(rank);
    surplus.their_s += time_on(rank);
  }
  surplus.their_s = ratio(surplus.their_s, surplus.ranks.size());
  return surplus;
}

// All the waiting that began with one suspect.
struct Charge {
  Root first;  // That of the largest loss.
  double first_lost_s = 0;
  Tally lost_by_node;
};

// One excess may match the waits at many sites, but cannot cost the other ranks more than its
// length.
void limit_to_surplus(Inquiry& inquiry, const Parties& who, Charge& charge) {
  constexpr double kSamplingMargin = 1.5;
  if (!charge.first.is_for_whole_run || charge.first.stands_for_all) return;
  const Surplus surplus = surplus_of(inquiry.evidence, charge.first.suspect, who);
  const double others = 1 - ratio(surplus.ranks.size(), inquiry.analysis.run.ranks);
  const double most_s = kSamplingMargin * (surplus.their_s - surplus.others_s) * others *
                        inquiry.analysis.run.threads;
  const double kept = std::clamp(ratio(most_s, sum_of(charge.lost_by_node)), 0.0, 1.0);
  for (auto& [node, lost_s] : charge.lost_by_node) {
    inquiry.untraced_s[node] += (1 - kept) * lost_s;
    lost_s *= kept;
  }
}

class Wording {
 public:
  Wording(const Inquiry& inquiry, WaitTracer& tracer, const Charge& charge)
      : inquiry_(inquiry),
        tracer_(tracer),
        charge_(charge),
        root_(charge.first),
        who_(tracer.parties(root_.node)),
        surplus_(surplus_of(inquiry.evidence, root_.suspect, who_)),
        is_fixed_(surplus_.their_s - surplus_.others_s >= who_.mean_wait_s * root_.share / 2 ||
                  (root_.is_for_whole_run && who_.fixed_share > 0.5)) {}

  Finding finding() const {
    const bool is_sender = tracer_.waits_for_senders(root_.node);
    const char* kind = !who_.is_between_peers ? "mpi-imbalance"
                       : is_sender            ? "late-sender"
                                              : "late-receiver";
    Finding finding = inquiry_.about(kind, root_.node, sum_of(charge_.lost_by_node));
    finding.cause = inquiry_.evidence.suspects.place(root_.suspect);
    finding.ranks = is_fixed_ && !surplus_.ranks.empty() ? surplus_.ranks : main_ranks(who_.late);
    const char* fault = !who_.is_between_peers ? "Load imbalance"
                        : is_sender            ? "Late sender"
                                               : "Late receiver";
    finding.title = finding.cause.function == kNone
                        ? fault
                        : fmt::format("{} in {}", fault, inquiry_.function_name(finding.cause));
    std::vector<std::uint32_t> waiting = main_ranks(who_.waiting);
    const auto is_late = [&](std::uint32_t rank) {
      return std::ranges::binary_search(finding.ranks, rank);
    };
    if (!std::ranges::all_of(waiting, is_late)) std::erase_if(waiting, is_late);
    finding.summary = fmt::format("{} {} in {} because {}.", capitalised(ranks_text(waiting)),
                                  waiting.size() == 1 ? "waits" : "wait",
                                  inquiry_.site_text(root_.node), reason(finding));
    finding.advice = advice(finding, is_sender);
    add_evidence(finding);
    return finding;
  }

 private:
  bool takes_turns() const { return !is_fixed_ && who_.fixed_share <= 0.5; }

  std::string activity(const Finding& finding) const {
    if (finding.cause.function != kNone) return "in " + inquiry_.place_text(finding.cause);
    return inquiry_.analysis.run.measured.samples ? "asleep or blocked outside MPI" : "outside MPI";
  }

  std::string reason(const Finding& finding) const {
    const std::string late = ranks_text(finding.ranks);
    const bool is_one = finding.ranks.size() == 1;
    if (takes_turns()) {
      return fmt::format("a different rank is late from step to step, having spent longer {}",
                         activity(finding));
    }
    if (!is_fixed_)
      return fmt::format("{} {} still {}", late, is_one ? "is" : "are", activity(finding));
    if (root_.stands_for_all) {
      return fmt::format("{} {} more to do throughout, most of all {}", late,
                         is_one ? "has" : "have", activity(finding));
    }
    return fmt::format("{} {} {} longer {}", late, is_one ? "spends" : "spend",
                       duration_text(surplus_.their_s - surplus_.others_s), activity(finding));
  }

  std::string advice(const Finding& finding, bool is_sender) const {
    if (finding.cause.function == kNone) {
      return inquiry_.analysis.run.measured.samples
                 ? "Look there for sleeps, page faults, devices or child processes."
                 : "Run again with WAITSCOPE_SAMPLING on to learn the function.";
    }
    if (takes_turns())
      return "Totals by rank hide this. Even out that work within each step, or synchronise less "
             "often.";
    if (root_.stands_for_all) return "Give the late ranks a smaller part of the problem.";
    if (!who_.is_between_peers) {
      return is_fixed_ ? "Spread that work more evenly."
                       : "Have all ranks do that work in the same phase.";
    }
    const char* order =
        is_sender ? "send before that work" : "post the receive with MPI_Irecv before that work";
    return is_fixed_ ? fmt::format("Spread that work more evenly, or {}.", order)
                     : fmt::format("If the message does not depend on it, {}.", order);
  }

  void add_evidence(Finding& finding) const {
    if (is_fixed_) {
      finding.evidence.push_back(
          fmt::format("Time {}: {} on {}, against {} on a rank that waits.", activity(finding),
                      duration_text(surplus_.their_s),
                      (finding.ranks.size() > 1 ? "each of " : "") + ranks_text(finding.ranks),
                      duration_text(surplus_.others_s)));
    } else {
      finding.evidence.push_back(
          fmt::format("Samples {} are significantly more common on the way to a call that does not "
                      "wait than to one that does.",
                      activity(finding)));
    }
    std::string late;
    for (const auto& [rank, share] : largest_first(who_.late, 4)) {
      if (share >= 0.005 || late.empty())
        late += fmt::format("{}rank {} for {:.0f}%", late.empty() ? "" : ", ", rank, 100 * share);
    }
    finding.evidence.push_back(
        fmt::format("The last to arrive was {} of the waiting there.", late));
    std::map<Index, Index> node_of_region;
    Tally lost_by_site;
    for (const auto& [node, lost_s] : largest_first(charge_.lost_by_node)) {
      lost_by_site[node_of_region.try_emplace(inquiry_.node(node).region, node).first->second] +=
          lost_s;
    }
    for (const auto& [node, lost_s] : largest_first(lost_by_site, 4)) {
      if (lost_s < 0.02 * sum_of(charge_.lost_by_node)) continue;
      const bool is_chain = std::ranges::any_of(tracer_.roots(node), [&](const Root& root) {
        return root.suspect == root_.suspect && root.node != node;
      });
      finding.evidence.push_back(fmt::format(
          "{} of thread time {} in {}{}.", duration_text(lost_s),
          inquiry_.node(node).kind == RegionKind::kMpiPoll ? "goes to polling" : "is lost",
          inquiry_.site_text(node),
          is_chain ? ", waiting for ranks that had themselves been held up" : ""));
    }
  }

  const Inquiry& inquiry_;
  WaitTracer& tracer_;
  const Charge& charge_;
  const Root& root_;
  const Parties& who_;
  Surplus surplus_;
  bool is_fixed_;
};

std::vector<RankShare> largest_shares(const Tally& by_rank) {
  std::vector<RankShare> shares;
  const double sum = sum_of(by_rank);
  for (const auto& [rank, wait_s] : largest_first(by_rank, kMostSharesShown))
    shares.push_back({rank, ratio(wait_s, sum)});
  return shares;
}

void list_waits(const Inquiry& inquiry, WaitTracer& tracer, const Ranking& nodes,
                Diagnosis& diagnosis) {
  std::map<Index, std::vector<Index>> by_region;
  for (const auto& [node, lost_s] : nodes) by_region[inquiry.node(node).region].push_back(node);
  std::map<std::tuple<Index, std::uint32_t, std::uint32_t>, double> pairs;
  for (const Wait& wait : inquiry.evidence.waits) {
    pairs[{inquiry.node(wait.region).region, wait.waiter, wait.late}] += wait.wait_s;
  }
  for (const auto& [region, its_nodes] : by_region) {
    Tally waiting;
    Tally late;
    for (const Index node : its_nodes) {
      const Parties& who = tracer.parties(node);
      const NodeEvidence& its = inquiry.evidence.nodes[node];
      for (const auto& [rank, share] : who.waiting) waiting[rank] += share * its.wait_s;
      for (const auto& [rank, share] : who.late) late[rank] += share * its.wait_s;
      if (its.has_pairs) continue;
      // With no peers on record, a rank waited for the others as often as each came last.
      const Ranking latest = largest_first(who.late, kMostSharesShown);
      for (const auto& [waiter, share] : largest_first(who.waiting, 4 * kMostSharesShown)) {
        const auto own = std::ranges::find(latest, waiter, &Ranking::value_type::first);
        const double others = 1 - (own == latest.end() ? 0 : own->second);
        for (const auto& [rank, late_share] : latest) {
          if (rank != waiter)
            pairs[{region, waiter, rank}] +=
                its.wait_s * share * std::min(1.0, ratio(late_share, others));
        }
      }
    }
    diagnosis.sites.push_back(
        {region, sum_of(waiting), largest_shares(waiting), largest_shares(late)});
  }
  std::ranges::stable_sort(diagnosis.sites, std::greater{}, &WaitSite::wait_s);
  for (const auto& [key, wait_s] : pairs) {
    const auto [region, waiter, late] = key;
    if (late < inquiry.analysis.run.ranks)
      diagnosis.waits.push_back({region, waiter, late, wait_s});
  }
  keep_largest(diagnosis.waits);
}

}  // namespace

void find_late_ranks(Inquiry& inquiry, const WaitSplit& split, Diagnosis& diagnosis) {
  const Evidence& evidence = inquiry.evidence;
  Ranking waits;
  for (Index node = 0; node < evidence.nodes.size(); ++node) {
    const double lost_s = evidence.nodes[node].lost_waiting_s;
    if (!profile::is_mpi(inquiry.node(node).kind) || inquiry.node(node).region == kNone) continue;
    inquiry.untraced_s[node] = lost_s;
    if (inquiry.share(lost_s) >= kLeastShareTraced) waits.emplace_back(node, lost_s);
  }
  // Tracing a site takes a pass over all ranks.
  waits = largest_first(waits,
                        std::clamp<std::size_t>((1 << 21) / (evidence.ranks.size() + 1), 32, 512));

  WaitTracer tracer(inquiry, split);
  std::map<Index, Charge> charges;
  for (const auto& [node, lost_s] : waits) {
    for (const Root& root : tracer.roots(node)) {
      const double part_s = lost_s * root.share;
      if (const Index call = evidence.suspects[root.suspect].node; call != kNone) {
        inquiry.pass_on(node, call, part_s);
        continue;
      }
      inquiry.untraced_s[node] -= part_s;
      Charge& charge = charges[root.suspect];
      charge.lost_by_node[node] += part_s;
      if (part_s > charge.first_lost_s) charge = {root, part_s, std::move(charge.lost_by_node)};
    }
  }
  for (auto& [suspect, charge] : charges) {
    limit_to_surplus(inquiry, tracer.parties(charge.first.node), charge);
    if (inquiry.share(sum_of(charge.lost_by_node)) >= 0.002)
      inquiry.blame(Wording(inquiry, tracer, charge).finding());
  }
  list_waits(inquiry, tracer, waits, diagnosis);
}

}  // namespace waitscope::analysis
