// Findings about reading and writing.
#include <fmt/core.h>

#include "reports/analysis/diagnosis/inquiry.h"
#include "reports/analysis/quantities.h"

namespace waitscope::analysis {
namespace {

constexpr double kSmallCall = 16 << 10;

struct Transfers {
  Tally nodes;
  double own_s = 0;
  double others_s = 0;  // Lost by the threads and ranks that wait meanwhile.
  double calls = 0;
  double bytes = 0;
};

void report(Inquiry& inquiry, const Transfers& io) {
  const Ranking nodes = largest_first(io.nodes);
  const Index node = nodes.front().first;
  const std::vector<std::uint32_t> ranks = inquiry.ranks_in(nodes);
  const bool is_small = io.calls >= 1000 && io.bytes < kSmallCall * io.calls;
  const bool is_lopsided =
      2 * ranks.size() <= inquiry.analysis.ranks.size() && io.others_s > io.own_s / 2;
  Finding finding = inquiry.about("io", node, io.own_s + io.others_s);
  finding.ranks = ranks;
  const std::string& function = inquiry.function_name(finding.cause);
  const std::string site = inquiry.site_text(node);
  if (is_small) {
    finding.title = "Small I/O calls in " + function;
    finding.summary = fmt::format("{} makes {} I/O calls of {} on average, mostly {}.", function,
                                  count_text(io.calls), bytes_text(io.bytes / io.calls), site);
    finding.advice =
        "Collect the data in a buffer and move it in large pieces, without flushing in between.";
  } else if (is_lopsided) {
    finding.title = "I/O on few ranks in " + function;
    finding.summary =
        fmt::format("The other ranks wait while only {} {} I/O in {}, mostly {}.",
                    ranks_text(ranks), ranks.size() == 1 ? "does" : "do", function, site);
    finding.advice =
        "Do it less often, or let every rank move its own part with MPI-IO or parallel HDF5.";
  } else {
    finding.title = "I/O in " + function;
    finding.summary = fmt::format("{} spends {} of thread time in I/O, mostly {}.", function,
                                  duration_text(io.own_s), site);
    finding.advice = "Move less data or do it less often, or overlap it with computing.";
  }
  finding.evidence.push_back(fmt::format(
      "{} calls on {} move {} in {}, which is {}/s.", count_text(io.calls), ranks_text(ranks),
      bytes_text(io.bytes), duration_text(io.own_s), bytes_text(ratio(io.bytes, io.own_s))));
  if (io.others_s > 0.05 * io.own_s) {
    finding.evidence.push_back(
        fmt::format("Other threads and ranks lose {} meanwhile.", duration_text(io.others_s)));
  }
  inquiry.add(std::move(finding));
}

}  // namespace

void find_io(Inquiry& inquiry) {
  std::map<Index, Transfers> by_function;
  for (Index node = 0; node < inquiry.evidence.nodes.size(); ++node) {
    if (profile::activity_of(inquiry.node(node).kind) != profile::Activity::kIo) continue;
    const NodeEvidence& its = inquiry.evidence.nodes[node];
    Transfers& io = by_function[inquiry.about("", node, 0).cause.function];
    io.nodes[node] = its.self_s;
    io.own_s += its.self_s;
    io.others_s += inquiry.passed_on[node];
    io.calls += its.visits;
    io.bytes += its.bytes;
  }
  for (const auto& [function, io] : by_function) {
    if (inquiry.share(io.own_s + io.others_s) >= kLeastShare) report(inquiry, io);
  }
}

}  // namespace waitscope::analysis
