#include <fmt/core.h>

#include <algorithm>

#include "reports/analysis/ordering.h"
#include "reports/text/sections.h"

namespace waitscope::text {
namespace {

using namespace analysis;

Table account_table(Cells before, const Cells& after) {
  before.insert(before.end(), {"compute", "MPI wait", "transfer", "serial", "imbalance", "overhead",
                               "locks", "I/O"});
  before.insert(before.end(), after.begin(), after.end());
  return Table(before);
}

// Classes in which the job spent no time get no column.
void add_account(Cells& cells, const Analysis& analysis, const TimeAccount& time) {
  for (const TimeClassName& name : kTimeClasses) {
    cells.push_back(analysis.time[name.time_class] > 0 ? seconds_text(time[name.time_class]) : "");
  }
}

// All ranks of a small job; of a large one, those with the most and the least compute.
std::vector<const Rank*> shown_ranks(const Analysis& analysis) {
  std::vector<const Rank*> ranks;
  ranks.reserve(analysis.ranks.size());
  for (const Rank& rank : analysis.ranks) ranks.push_back(&rank);
  if (ranks.size() <= kMostRows) return ranks;
  sort_largest_first(ranks, [](const Rank* rank) { return rank->time[TimeClass::kCompute]; });
  ranks.erase(ranks.begin() + kMostRows / 2, ranks.end() - kMostRows / 2);
  return ranks;
}

std::string rank_section(const Analysis& analysis) {
  const bool has_all = analysis.ranks.size() <= kMostRows;
  return table_section(
      has_all ? "Seconds by rank" : "Seconds by rank: those with the most and the least compute",
      account_table({"rank"}, {"peak memory", "<host"}), shown_ranks(analysis),
      [&](const Rank* rank) {
        Cells cells = {std::to_string(rank->rank)};
        add_account(cells, analysis, rank->time);
        cells.push_back(bytes_text(rank->peak_resident_bytes));
        cells.push_back(clipped(analysis.run.hosts[rank->host], kNameWidth));
        return cells;
      });
}

std::string thread_section(const Analysis& analysis) {
  std::vector<std::pair<const RankGroup*, const Lane*>> lanes;
  for (const RankGroup& group : analysis.groups) {
    for (const Lane& lane : group.lanes) lanes.emplace_back(&group, &lane);
  }
  if (lanes.size() == analysis.groups.size() || analysis.ranks.size() > kMostRows) return "";
  return table_section(
      "Seconds by thread", account_table({"rank", "thread"}, {"<most compute in"}), lanes,
      [&](const auto& entry) {
        const auto [group, lane] = entry;
        Cells cells = {ranges_text(group->ranks), thread_text(*lane)};
        add_account(cells, analysis, lane->time);
        const std::vector<Call> functions = hottest_functions(analysis, *lane);
        if (!functions.empty())
          cells.push_back(clipped(analysis.code.function_name(functions[0].function), kNameWidth));
        return cells;
      });
}

}  // namespace

std::string thread_text(const Lane& lane) {
  return std::to_string(lane.thread) +
         (lane.last_thread > lane.thread ? fmt::format("-{}", lane.last_thread) : "");
}

std::string rank_sections(const Analysis& analysis) {
  return rank_section(analysis) + thread_section(analysis);
}

}  // namespace waitscope::text
