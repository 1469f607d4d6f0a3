// Findings about threads that make others wait at barriers.
#include <fmt/core.h>

#include <algorithm>

#include "aggregator/profile/openmp_rows.h"
#include "reports/analysis/diagnosis/inquiry.h"
#include "reports/analysis/quantities.h"

namespace waitscope::analysis {
namespace {

using profile::RegionKind;
namespace openmp = profile::openmp;

struct Barrier {
  Index node = 0;
  double least_s = 0;
  double most_s = 0;
  std::size_t late_thread = 0;
  double fixed_share = 0;  // Of the waiting, the part beyond what every thread has.
};

Barrier describe(const Inquiry& inquiry, Index node) {
  const NodeEvidence& its = inquiry.evidence.nodes[node];
  Barrier barrier{.node = node, .least_s = its.self_s};
  double threads = 0;
  for (std::size_t thread = 0; thread < its.thread_wait_s.size(); ++thread) {
    const double wait_s = its.thread_wait_s[thread];
    if (wait_s < 0) continue;
    ++threads;
    barrier.most_s = std::max(barrier.most_s, wait_s);
    if (wait_s > barrier.least_s) continue;
    barrier.least_s = wait_s;
    barrier.late_thread = thread;
  }
  barrier.fixed_share = 1 - ratio(barrier.least_s * threads, its.self_s);
  return barrier;
}

// The node of the barrier's region in which the suspect did most.
Index construct_of(const Inquiry& inquiry, Index barrier, Index wanted) {
  const Index region = inquiry.node(barrier).parallel;
  Index best = region == kNone ? barrier : region;
  double most_s = 0;
  for (Index node = 0; node < inquiry.evidence.nodes.size(); ++node) {
    if (inquiry.node(node).parallel != region) continue;
    double work_s = 0;
    for (const auto& [suspect, seconds] : inquiry.evidence.nodes[node].work) {
      if (suspect == wanted || inquiry.evidence.suspects[suspect].whole == wanted)
        work_s += seconds;
    }
    if (work_s <= most_s) continue;
    most_s = work_s;
    best = node;
  }
  while (!profile::is_openmp(inquiry.node(best).kind) && inquiry.node(best).parent != kNone)
    best = inquiry.node(best).parent;
  return best;
}

std::string schedule_advice(const Inquiry& inquiry, const Barrier& barrier, Index construct) {
  if (inquiry.node(construct).kind == RegionKind::kOmpTask) {
    return "Split the largest tasks, or create them first.";
  }
  const double runs = inquiry.detail(construct, openmp::kSchedule);
  if (runs == 0)
    return "If it is a loop, try schedule(dynamic) or schedule(guided); otherwise share out the "
           "work more evenly.";
  if (inquiry.detail(construct, openmp::kSchedule, 0) < runs / 2) {
    return "The schedule is not static, so use smaller chunks, or put the costly iterations first.";
  }
  // Chunks long enough to hide their own cost, and enough of them to even out.
  const double iterations = inquiry.detail(construct, openmp::kIterations);
  const double iteration_s =
      ratio(inquiry.analysis.regions[inquiry.node(construct).region].time_s, iterations);
  const double threads = inquiry.evidence.nodes[barrier.node].thread_wait_s.size();
  const double wanted = std::min(ratio(50e-6, iteration_s), ratio(iterations / runs, 16 * threads));
  std::uint64_t chunk = 1;
  while (2 * chunk <= wanted) chunk *= 2;
  return fmt::format("The loop's schedule is static: try schedule(dynamic, {}).", chunk);
}

Finding imbalance_finding(const Inquiry& inquiry, const Barrier& barrier, Index suspect,
                          double lost_s) {
  const Index construct = construct_of(inquiry, barrier.node, suspect);
  const Index region = inquiry.node(construct).region;
  const std::string name = region == kNone ? "" : inquiry.analysis.regions[region].name;
  const bool is_serial = name == "omp single" || name == "omp masked" || name == "omp master";
  Finding finding = inquiry.about(is_serial ? "omp-serial" : "omp-imbalance", barrier.node, lost_s);
  if (suspect != Suspects::kUnseen) finding.cause = inquiry.evidence.suspects.place(suspect);
  finding.ranks = inquiry.ranks_in({{barrier.node, lost_s}});
  finding.title = (is_serial ? "Serial code in " : "Thread imbalance in ") +
                  inquiry.function_name(finding.cause);
  const std::string late =
      is_serial ? fmt::format("only one thread, in {}, works", inquiry.site_text(construct))
      : barrier.fixed_share > 0.5 ? fmt::format("thread {} spends longer", barrier.late_thread)
                                  : "a different thread is late each time, having spent longer";
  finding.summary =
      fmt::format("Threads wait in {} because {} in {}.", inquiry.site_text(barrier.node), late,
                  inquiry.place_text(finding.cause));
  finding.advice =
      is_serial
          ? "Share that work among the team, or add nowait and give the others something to do."
          : schedule_advice(inquiry, barrier, construct);
  finding.evidence.push_back(fmt::format(
      "Waiting there ranges from {} on thread {} to {} on another, over all ranks.",
      duration_text(barrier.least_s), barrier.late_thread, duration_text(barrier.most_s)));
  if (inquiry.passed_on[barrier.node] > 0.02 * lost_s) {
    finding.evidence.push_back(fmt::format("Other ranks lose {} of thread time in MPI as a result.",
                                           duration_text(inquiry.passed_on[barrier.node])));
  }
  return finding;
}

// Shares of the barrier's waiting, by suspect.
Ranking trace(const Inquiry& inquiry, const Barrier& barrier) {
  const Evidence& evidence = inquiry.evidence;
  const NodeEvidence& its = evidence.nodes[barrier.node];
  const double threshold_s = ratio(its.self_s / 2, its.visits);
  const LeadUps::Group late = inquiry.lead_ups.before_no_waits(barrier.node, threshold_s);
  const LeadUps::Group waiting = inquiry.lead_ups.before_waits(barrier.node, threshold_s);
  const double others = std::max<double>(1, its.thread_wait_s.size() - 1.0);
  Ranking shares;
  for (const Excess& excess : excess_by_mix(evidence.suspects, late, waiting))
    shares.emplace_back(excess.suspect, excess.extra_s);
  if (const double extra_s = sum_of(shares); extra_s * others >= 0.3 * its.self_s) {
    for (auto& [suspect, share] : shares) share /= extra_s;
    return shares;
  }

  // The late thread has more of everything, as in a loop with one body. Only a steady difference
  // in processor time tells that from noise.
  const double late_s = sum_of(late.seconds);
  const double work_s = late_s + sum_of(waiting.seconds);
  const double steady_s = barrier.fixed_share * its.self_s;
  if (!inquiry.analysis.run.measured.samples) {
    return barrier.fixed_share > 0.5 ? Ranking{{Suspects::kUnseen, barrier.fixed_share}}
                                     : Ranking{};
  }
  if (late.samples < 5) return {};
  const Index largest = evidence.suspects.ranked(late.seconds).front().first;
  if (inquiry.cores_were_contended()) {
    const bool is_clear =
        barrier.fixed_share > 0.5 && late_s > 0.6 * work_s && steady_s > 0.25 * work_s;
    return is_clear ? Ranking{{largest, barrier.fixed_share}} : Ranking{};
  }
  if (its.self_s > 0.25 * work_s) return {{largest, 1}};
  return steady_s > 0.06 * work_s && barrier.fixed_share > 0.5
             ? Ranking{{largest, barrier.fixed_share}}
             : Ranking{};
}

}  // namespace

void find_late_threads(Inquiry& inquiry) {
  Ranking barriers;
  for (const Index node : inquiry.nodes_of(RegionKind::kOmpBarrier)) {
    if (inquiry.share(inquiry.untraced_s[node]) >= 0.001)
      barriers.emplace_back(node, inquiry.untraced_s[node]);
  }
  for (const auto& [node, lost_s] : barriers) {
    const Barrier barrier = describe(inquiry, node);
    for (const auto& [suspect, share] : trace(inquiry, barrier)) {
      if (const Index call = inquiry.evidence.suspects[suspect].node; call != kNone) {
        inquiry.pass_on(node, call, share * lost_s);
      } else {
        inquiry.untraced_s[node] -= share * lost_s;
        inquiry.blame(imbalance_finding(inquiry, barrier, suspect, share * lost_s));
      }
    }
  }
}

}  // namespace waitscope::analysis
