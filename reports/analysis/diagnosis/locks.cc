// Findings about locks, charged to their holders.
#include <fmt/core.h>

#include "aggregator/profile/openmp_rows.h"
#include "reports/analysis/diagnosis/inquiry.h"
#include "reports/analysis/quantities.h"

namespace waitscope::analysis {
namespace {

using profile::RegionKind;

void report(Inquiry& inquiry, Index waited_at, const Place& holder, double lost_s,
            std::string evidence) {
  Finding finding = inquiry.about("lock", waited_at, lost_s);
  if (holder.function != kNone) finding.cause = holder;
  finding.ranks = inquiry.ranks_in({{waited_at, lost_s}});
  finding.title = "Lock contention in " + inquiry.function_name(finding.cause);
  finding.summary = fmt::format("Threads wait in {} while another holds the lock in {}.",
                                inquiry.site_text(waited_at), inquiry.place_text(finding.cause));
  const NodeEvidence& its = inquiry.evidence.nodes[waited_at];
  const double visits =
      std::max(its.visits, inquiry.evidence.nodes[inquiry.node(waited_at).parent].visits);
  finding.advice =
      ratio(its.self_s, visits) < 2e-6
          ? "The lock is taken very often: use a reduction, or let each thread collect its results "
            "and combine them once."
          : "Do that work before taking the lock, or give separate data separate locks.";
  finding.evidence.push_back(std::move(evidence));
  inquiry.blame(std::move(finding));
}

// OpenMP does not say who held a lock: it is the site itself, unless that holds it too briefly to
// explain the wait, and then the site of the same kind that holds one longest.
Index holding_node(const Inquiry& inquiry, const std::vector<Index>& locks, Index lock,
                   double wait_s) {
  const auto held_s = [&](Index node) {
    return 1e-9 * inquiry.detail(node, profile::openmp::kHoldTime);
  };
  const auto name = [&](Index node) {
    return inquiry.analysis.regions[inquiry.node(node).region].name;
  };
  const double threads = ratio(inquiry.analysis.run.threads, inquiry.analysis.ranks.size());
  Index holder = lock;
  if (held_s(lock) * threads >= wait_s / 4) return holder;
  for (const Index other : locks) {
    if (name(other) == name(lock) && held_s(other) > held_s(holder) &&
        held_s(other) * threads >= wait_s / 2)
      holder = other;
  }
  return holder;
}

void find_openmp_locks(Inquiry& inquiry) {
  const Evidence& evidence = inquiry.evidence;
  const std::vector<Index> locks = inquiry.nodes_of(RegionKind::kOmpLock);
  for (const Index wait : inquiry.nodes_of(RegionKind::kOmpLockWait)) {
    const Index lock = inquiry.node(wait).parent;
    if (inquiry.share(inquiry.lost_at(wait)) < 0.001 ||
        inquiry.node(lock).kind != RegionKind::kOmpLock)
      continue;
    const Index holder = holding_node(inquiry, locks, lock, evidence.nodes[wait].self_s);
    const Ranking work = evidence.suspects.ranked(evidence.nodes[holder].work);
    const bool is_sampled =
        !work.empty() &&
        work.front().second > std::max(4 * evidence.sample_period_s, sum_of(work) / 2);
    report(inquiry, wait,
           is_sampled ? evidence.suspects.place(work.front().first)
                      : inquiry.about("", holder, 0).cause,
           inquiry.lost_at(wait),
           fmt::format(
               "{} is entered {} times and held for {}; waiting for it takes {} of thread time.",
               inquiry.site_text(holder), count_text(evidence.nodes[holder].visits),
               duration_text(1e-9 * inquiry.detail(holder, profile::openmp::kHoldTime)),
               duration_text(evidence.nodes[wait].self_s)));
  }
}

void find_pthread_locks(Inquiry& inquiry) {
  for (const Index wait : inquiry.nodes_of(RegionKind::kPthreadLock)) {
    const NodeEvidence& its = inquiry.evidence.nodes[wait];
    if (inquiry.share(inquiry.lost_at(wait)) < 0.001) continue;
    for (const auto& [holder, wait_s] : largest_first(its.lock_holders, 8)) {
      report(inquiry, wait, inquiry.evidence.holders[holder],
             inquiry.lost_at(wait) * ratio(wait_s, sum_of(its.lock_holders)),
             fmt::format(
                 "Of {} of thread time in {} waits there, {} began while that holder had the lock.",
                 duration_text(its.self_s), count_text(its.visits), duration_text(wait_s)));
    }
  }
}

}  // namespace

void find_locks(Inquiry& inquiry) {
  find_openmp_locks(inquiry);
  find_pthread_locks(inquiry);
}

}  // namespace waitscope::analysis
