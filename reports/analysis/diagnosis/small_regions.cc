// Findings about parallel regions, chunks and tasks that are too small for their overhead.
#include <fmt/core.h>

#include "aggregator/profile/openmp_rows.h"
#include "reports/analysis/diagnosis/inquiry.h"
#include "reports/analysis/quantities.h"

namespace waitscope::analysis {
namespace {

using profile::RegionKind;
namespace openmp = profile::openmp;

// With less work than this between barriers, waiting at them is the price of synchronising.
constexpr double kSmallPiece = 20e-6;

// One parallel region's node, with all that lies in it.
struct Costs {
  double work_s = 0;
  double overhead_s = 0;
  double barrier_visits = 0;
  double tasks = 0;
  double task_s = 0;
  double chunks = 0;
  Tally task_nodes;
  Tally loop_nodes;
  std::vector<Index> barriers;
};

std::map<Index, Costs> costs_by_region(const Inquiry& inquiry) {
  std::map<Index, Costs> regions;
  for (Index index = 0; index < inquiry.evidence.nodes.size(); ++index) {
    const Node& node = inquiry.node(index);
    const NodeEvidence& its = inquiry.evidence.nodes[index];
    if (node.parallel == kNone || inquiry.evidence.counts_as[index] != index) continue;
    Costs& costs = regions[node.parallel];
    if (node.kind == RegionKind::kOmpOverhead) costs.overhead_s += inquiry.lost_at(index);
    if (node.kind == RegionKind::kOmpBarrier) {
      costs.barriers.push_back(index);
      costs.barrier_visits += its.visits;
    }
    if (profile::activity_of(node.kind) != profile::Activity::kCompute) continue;
    const double runtime_s = std::min(its.runtime_s, its.self_s);
    costs.overhead_s += runtime_s;
    costs.work_s += its.self_s - runtime_s;
    if (node.kind == RegionKind::kOmpTask) {
      costs.tasks += its.visits;
      costs.task_s += its.self_s - runtime_s;
      costs.task_nodes[index] = its.visits;
    } else if (node.kind == RegionKind::kOmpWork) {
      costs.loop_nodes[index] = inquiry.detail(index, openmp::kChunks);
      costs.chunks += costs.loop_nodes[index];
    }
  }
  return regions;
}

void report_regions(Inquiry& inquiry, const Tally& lost, const std::map<Index, Costs>& regions) {
  if (lost.empty()) return;
  const Ranking worst = largest_first(lost);
  const auto size_text = [&](Index node) {
    return duration_text(ratio(regions.at(node).work_s, inquiry.evidence.nodes[node].visits));
  };
  double work_s = 0;
  double visits = 0;
  for (const auto& [node, lost_s] : worst) {
    work_s += regions.at(node).work_s;
    visits +=
        std::max<double>(inquiry.evidence.nodes[node].visits, regions.at(node).barrier_visits);
  }
  const Index first = worst.front().first;
  Finding finding = inquiry.about("omp-overhead", first, sum_of(lost));
  finding.ranks = inquiry.ranks_in(worst);
  const bool is_alone = worst.front().second > 0.8 * sum_of(lost);
  const bool has_many_barriers =
      regions.at(first).barrier_visits > 4.0 * inquiry.evidence.nodes[first].visits;
  finding.title =
      is_alone ? "Too little work between barriers in " + inquiry.function_name(finding.cause)
               : "Parallel regions that are too small";
  finding.summary = fmt::format(
      "{} only {} of work between barriers, and {} goes to starting and synchronising.{}",
      is_alone ? fmt::format("In {}, {} gives a thread", inquiry.function_name(finding.cause),
                             inquiry.site_text(first))
               : fmt::format("{} parallel regions give a thread", worst.size()),
      duration_text(ratio(work_s, visits)), duration_text(ratio(sum_of(lost), visits)),
      is_alone ? "" : fmt::format(" The worst is in {}.", inquiry.place_text(finding.cause)));
  finding.advice = has_many_barriers
                       ? "Fuse its loops, or add nowait to those that do not depend on each other."
                       : "Parallelise an outer loop or merge neighbouring regions; if the problem "
                         "is this small, use fewer threads.";
  for (const auto& [node, lost_s] : largest_first(lost, 5)) {
    finding.evidence.push_back(
        fmt::format("{} has {} visits with {} of work each, and loses {} of thread time.",
                    inquiry.site_text(node), count_text(inquiry.evidence.nodes[node].visits),
                    size_text(node), duration_text(lost_s)));
  }
  inquiry.add(std::move(finding));
}

void report_pieces(Inquiry& inquiry, Index region, const Costs& costs, double lost_s) {
  const bool has_tasks = costs.tasks > costs.chunks;
  const Index node =
      largest_first(has_tasks ? costs.task_nodes : costs.loop_nodes, 1).front().first;
  const double pieces = has_tasks ? costs.tasks : costs.chunks;
  Finding finding = inquiry.about("omp-overhead", node, lost_s);
  finding.ranks = inquiry.ranks_in({{region, lost_s}, {node, lost_s}});
  finding.title = fmt::format("{} that are too small in {}", has_tasks ? "Tasks" : "Chunks",
                              inquiry.function_name(finding.cause));
  finding.summary = fmt::format(
      "In {}, {} makes {} {} with only {} of work each, and each costs {} in the runtime.",
      inquiry.function_name(finding.cause), inquiry.site_text(node), count_text(pieces),
      has_tasks ? "tasks" : "chunks",
      duration_text((has_tasks ? costs.task_s : costs.work_s) / pieces),
      duration_text(lost_s / pieces));
  finding.advice =
      has_tasks
          ? "Make fewer, larger tasks: stop creating them below a cut-off, or raise the grainsize."
          : "Give the schedule a larger chunk size, or use schedule(guided).";
  finding.evidence.push_back(
      fmt::format("In {}, {} of thread time is work and {} is the runtime's or idle.",
                  inquiry.site_text(region), duration_text(costs.work_s), duration_text(lost_s)));
  inquiry.add(std::move(finding));
}

}  // namespace

// It also leaves the waiting at all other barriers to be traced.
void find_small_regions_and_tasks(Inquiry& inquiry) {
  for (const Index node : inquiry.nodes_of(RegionKind::kOmpBarrier))
    inquiry.untraced_s[node] = inquiry.lost_at(node);
  const std::map<Index, Costs> regions = costs_by_region(inquiry);
  Tally small_regions;
  for (const auto& [region, costs] : regions) {
    const double visits =
        std::max<double>(inquiry.evidence.nodes[region].visits, costs.barrier_visits);
    const double pieces = std::max(costs.tasks, costs.chunks);
    const bool has_pieces = pieces > 8.0 * inquiry.evidence.nodes[region].visits && pieces > visits;
    const double piece_s = ratio(costs.work_s, has_pieces ? pieces : visits);
    // A thread that wakes late for want of a core says nothing about the region's size.
    if (piece_s > (inquiry.cores_were_contended() ? 1 : 25) * kSmallPiece) {
      inquiry.untraced_s[region] = costs.overhead_s;
      continue;
    }
    double lost_s = costs.overhead_s;
    for (const Index barrier : costs.barriers) {
      // Threads starve for tasks that one of them cannot create fast enough.
      const double most_s = costs.tasks > visits && piece_s < kSmallPiece / 4
                                ? inquiry.untraced_s[barrier]
                                : kSmallPiece / 10 * inquiry.evidence.nodes[barrier].visits;
      const double part_s =
          piece_s < kSmallPiece ? std::min(inquiry.untraced_s[barrier], most_s) : 0;
      inquiry.untraced_s[barrier] -= part_s;
      lost_s += part_s;
    }
    if (has_pieces) {
      report_pieces(inquiry, region, costs, lost_s);
    } else if (inquiry.share(lost_s) > 0.0005) {
      small_regions[region] = lost_s;
    }
  }
  report_regions(inquiry, small_regions, regions);
}

}  // namespace waitscope::analysis
