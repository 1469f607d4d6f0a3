#include "reports/analysis/diagnosis/inquiry.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

namespace waitscope::analysis {

Inquiry::Inquiry(const Analysis& analysis, Evidence& evidence)
    : analysis(analysis),
      evidence(evidence),
      lead_ups(evidence),
      passed_on(evidence.nodes.size()),
      untraced_s(evidence.nodes.size()) {
  // A thread that only waits to join others, or for work, would not share in a gain.
  double parked_s = 0;
  for (const Index index : nodes_of(profile::RegionKind::kPthreadWait))
    parked_s += evidence.nodes[index].self_s;
  busy_threads_ = std::max(1.0, ratio(analysis.time.total_s() - parked_s, analysis.run.wall_s));
}

void Inquiry::pass_on(Index wait, Index call, double lost_s) {
  // A second in the call holds up every other thread for a second at most.
  const double most_s = evidence.nodes[call].self_s * static_cast<double>(analysis.run.threads - 1);
  const double explained_s = std::min(lost_s, std::max(0.0, most_s - passed_on[call]));
  passed_on[call] += explained_s;
  untraced_s[wait] -= explained_s;
}

std::vector<Index> Inquiry::nodes_of(profile::RegionKind kind) const {
  std::vector<Index> found;
  for (Index index = 0; index < evidence.nodes.size(); ++index) {
    if (node(index).kind == kind && evidence.counts_as[index] == index) found.push_back(index);
  }
  return found;
}

bool Inquiry::cores_were_contended() const {
  double delay_s = 0;
  for (const auto& [where, group] : evidence.core_groups) delay_s += group.delay_s;
  return share(delay_s) > 0.1;
}

std::vector<std::uint32_t> Inquiry::ranks_in(const Ranking& nodes) const {
  std::vector<std::uint32_t> ranks;
  for (const auto& [index, seconds] : largest_first(nodes, 16))
    evidence.nodes[index].heavy_visitors.append_to(ranks);
  if (ranks.empty() && !nodes.empty())
    evidence.nodes[nodes.front().first].visitors.append_to(ranks);
  std::ranges::sort(ranks);
  ranks.erase(std::unique(ranks.begin(), ranks.end()), ranks.end());
  return ranks;
}

Finding Inquiry::about(const char* kind, Index index, double lost_s) const {
  const Index region = node(index).region;
  return {.kind = kind,
          .gain_s = gain(lost_s),
          .cause = region == kNone ? Place{} : analysis.regions[region].site,
          .site = region};
}

const std::string& Inquiry::function_name(const Place& place) const {
  static const std::string unknown = "unknown code";
  return place.function == kNone ? unknown : analysis.code.function_name(place.function);
}

std::string Inquiry::place_text(const Place& place) const {
  if (place.file == kNone || place.line == 0) return function_name(place);
  return fmt::format("{} ({})", function_name(place), analysis.code.short_text(place));
}

std::string Inquiry::site_text(Index index) const {
  if (node(index).region == kNone) return "the code outside all regions";
  const Region& region = analysis.regions[node(index).region];
  const std::string where = analysis.code.short_text(region.site);
  return where.empty() ? region.name : fmt::format("{} ({})", region.name, where);
}

double Inquiry::detail(Index index, std::string_view metric, Index wanted) const {
  if (node(index).region == kNone) return 0;
  double sum = 0;
  for (const Detail& detail : analysis.regions[node(index).region].details) {
    if (detail.metric == metric && (wanted == kNone || detail.index == wanted)) sum += detail.value;
  }
  return sum;
}

std::string capitalised(std::string text) {
  if (!text.empty()) text[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(text[0])));
  return text;
}

}  // namespace waitscope::analysis
