// Findings about MPI's own cost: many small messages, large ones, polling and long queues.
#include <fmt/core.h>

#include "aggregator/profile/mpi_t_rows.h"
#include "aggregator/profile/wait_rows.h"
#include "reports/analysis/diagnosis/inquiry.h"
#include "reports/analysis/quantities.h"

namespace waitscope::analysis {
namespace {

using profile::RegionKind;

constexpr double kLargeMessage = 32 << 10;
constexpr double kQuickCall = 20e-6;
constexpr std::uint64_t kLongQueue = 1000;

// The finding for some nodes, with the largest as its site and the few largest as its evidence.
Finding about_calls(const Inquiry& inquiry, const char* kind, const Tally& lost) {
  const Ranking worst = largest_first(lost);
  Finding finding = inquiry.about(kind, worst.front().first, sum_of(lost));
  finding.ranks = inquiry.ranks_in(worst);
  for (const auto& [node, lost_s] : largest_first(lost, 4)) {
    const NodeEvidence& its = inquiry.evidence.nodes[node];
    if (lost_s < 0.02 * sum_of(lost)) continue;
    finding.evidence.push_back(
        fmt::format("{} loses {} of thread time in {} calls{}.", inquiry.site_text(node),
                    duration_text(lost_s), count_text(its.visits),
                    its.bytes == 0 ? "" : " of " + bytes_text(ratio(its.bytes, its.visits))));
  }
  return finding;
}

Index largest(const Tally& lost) { return largest_first(lost, 1).front().first; }

void report_latency(Inquiry& inquiry, const Tally& lost) {
  Finding finding = about_calls(inquiry, "mpi-latency", lost);
  double calls = 0;
  for (const auto& [node, lost_s] : lost) calls += inquiry.evidence.nodes[node].visits;
  const bool are_tiny = std::ranges::all_of(largest_first(lost, 3), [&](const auto& entry) {
    const NodeEvidence& its = inquiry.evidence.nodes[entry.first];
    return ratio(its.bytes, its.visits) < 1024;
  });
  const bool is_collective = inquiry.node(largest(lost)).kind == RegionKind::kMpiCollective;
  finding.title = fmt::format("Many small {} in {}", is_collective ? "collectives" : "messages",
                              inquiry.function_name(finding.cause));
  finding.summary =
      fmt::format("{} MPI calls that move little data cost {} each, above all {} in {}.",
                  count_text(calls), duration_text(ratio(sum_of(lost), calls)),
                  inquiry.site_text(largest(lost)), inquiry.function_name(finding.cause));
  finding.advice =
      is_collective ? "Combine several values in one collective, or overlap a "
                      "non-blocking one with computing."
      : are_tiny
          ? "Pack what goes to one rank into one message."
          : "Exchange less often, as with wider halos, or compute while the messages travel.";
  inquiry.add(std::move(finding));
}

void report_bandwidth(Inquiry& inquiry, const Tally& lost) {
  Finding finding = about_calls(inquiry, "mpi-bandwidth", lost);
  const NodeEvidence& its = inquiry.evidence.nodes[largest(lost)];
  finding.title = "Large messages in " + inquiry.function_name(finding.cause);
  finding.summary =
      fmt::format("{} in {} moves {} at {}/s per rank, with nobody late.",
                  inquiry.site_text(largest(lost)), inquiry.function_name(finding.cause),
                  bytes_text(its.bytes), bytes_text(ratio(its.bytes, its.self_s - its.wait_s)));
  finding.advice =
      "Send only what the other side needs, or overlap the transfer with computing. The gain is "
      "for hiding all of it.";
  inquiry.add(std::move(finding));
}

void report_polling(Inquiry& inquiry, const Tally& lost) {
  Finding finding = about_calls(inquiry, "mpi-polling", lost);
  const Index node = largest(lost);
  const double visits = inquiry.analysis.regions[inquiry.node(node).region].visits;
  finding.title = "Polling in " + inquiry.function_name(finding.cause);
  finding.summary =
      fmt::format("{} calls {} {} times, and {} of the calls find nothing.",
                  inquiry.function_name(finding.cause), inquiry.site_text(node), count_text(visits),
                  percent_text(ratio(inquiry.detail(node, profile::kEmptyPollsMetric), visits)));
  finding.advice =
      "Do more work between polls, or use a blocking call where there is nothing else to do.";
  inquiry.add(std::move(finding));
}

// Each receive searches the queue, so on that rank their time is the queue's.
void report_long_queue(Inquiry& inquiry, Tally& small_calls) {
  for (const auto& queue : inquiry.evidence.shared.rows<profile::MpiTValueRow>()) {
    if (queue.meaning != profile::MpiTMeaning::kUnexpectedQueue ||
        queue.kind != profile::MpiTKind::kLevel || queue.most < kLongQueue) {
      continue;
    }
    Tally receives;
    for (const auto& [node, lost_s] : small_calls) {
      const Region& region = inquiry.analysis.regions[inquiry.node(node).region];
      const bool matches =
          region.kind == RegionKind::kMpiReceive || region.name.starts_with("MPI_Irecv");
      if (matches && inquiry.evidence.nodes[node].visitors.contains(queue.most_rank))
        receives[node] = lost_s;
    }
    if (receives.empty()) continue;
    for (const auto& [node, lost_s] : receives) small_calls.erase(node);
    Finding finding = about_calls(inquiry, "mpi-queue", receives);
    finding.ranks = {queue.most_rank};
    finding.title =
        "A long queue of unexpected messages in " + inquiry.function_name(finding.cause);
    finding.summary = fmt::format(
        "Up to {} messages reach rank {} before their receives are posted, and {} has to search "
        "them.",
        count_text(queue.most), queue.most_rank, inquiry.site_text(largest(receives)));
    finding.advice =
        "Post the receives before the messages are sent, or receive them in the order in which "
        "they arrive.";
    inquiry.add(std::move(finding));
  }
}

}  // namespace

void find_costly_traffic(Inquiry& inquiry) {
  Tally small_calls;
  Tally large_calls;
  Tally polls;
  for (Index node = 0; node < inquiry.evidence.nodes.size(); ++node) {
    const RegionKind kind = inquiry.node(node).kind;
    const NodeEvidence& its = inquiry.evidence.nodes[node];
    if (profile::activity_of(kind) != profile::Activity::kMpi ||
        kind == RegionKind::kMpiLifecycle || kind == RegionKind::kMpiLocal || its.visits == 0 ||
        inquiry.node(node).region == kNone) {
      continue;
    }
    double lost_s = inquiry.lost_at(node) - its.lost_waiting_s;
    const double call_s = (its.self_s - its.wait_s) / its.visits;
    // A poll never blocks, so it is slow only if its thread was pushed aside.
    const bool is_quick =
        its.self_s / its.visits < (kind == RegionKind::kMpiPoll ? 20 * kQuickCall : kQuickCall / 2);
    if (is_quick) lost_s += std::exchange(inquiry.untraced_s[node], 0);
    if (kind == RegionKind::kMpiPoll && is_quick) {
      polls[node] = lost_s;
    } else if (ratio(its.bytes, its.visits) >= kLargeMessage) {
      // Large transfers vary, and the slow ones look like waits that have no cause.
      if (inquiry.untraced_s[node] < 2 * lost_s)
        lost_s += std::exchange(inquiry.untraced_s[node], 0);
      large_calls[node] = lost_s;
    } else if (call_s < kQuickCall || (its.visits >= 100 && !inquiry.cores_were_contended())) {
      small_calls[node] = lost_s;
    } else {
      inquiry.untraced_s[node] += lost_s;
    }
  }
  report_long_queue(inquiry, small_calls);
  if (!small_calls.empty()) report_latency(inquiry, small_calls);
  if (!large_calls.empty()) report_bandwidth(inquiry, large_calls);
  if (!polls.empty()) report_polling(inquiry, polls);
}

}  // namespace waitscope::analysis
