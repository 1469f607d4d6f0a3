#include "reports/analysis/score_table.h"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "reports/analysis/region_totals.h"
#include "reports/analysis/trace_size.h"

namespace waitscope::analysis {
namespace {

using profile::RegionKind;

bool can_be_filtered(const Region& region) {
  return region.kind == RegionKind::kUser || region.kind == RegionKind::kFunction;
}

bool is_filtered(const Code& code, const Region& region, const Filter& filter) {
  if (!can_be_filtered(region)) return false;
  const std::string& file = code.file_name(region.site.file);
  if (region.kind == RegionKind::kUser || region.site.function == kNone) {
    return filter.excludes(region.name, "", file);
  }
  const Function& function = code.functions[region.site.function];
  return filter.excludes(function.full_name, function.linkage_name, file);
}

const std::string& name_in_filters(const Code& code, const Region& region) {
  const bool is_function = region.kind == RegionKind::kFunction && region.site.function != kNone;
  return is_function ? code.functions[region.site.function].full_name : region.name;
}

void add(ScoreRow& row, const Region& region, char mark) {
  const bool is_first = row.visits == 0 && row.time_s == 0;
  row.mark = is_first || row.mark == mark ? mark : '*';
  row.visits += region.visits;
  row.timed_visits += region.visits - region.detail_sum(kUntimedVisits).value_or(0);
  row.time_s += region.self_s;
}

// Calls add(region, bytes) for a rank of the group, or for the mean of its ranks.
void for_each_share(const Analysis& analysis, const RankGroup& group,
                    const std::vector<double>& bytes_per_visit, auto add) {
  for (const Lane& lane : group.lanes) {
    for (const PathCell& cell : lane.paths) {
      const Index region = analysis.paths[cell.path].region;
      if (region == kNone || cell.visits == 0) continue;
      add(region,
          ratio(bytes_per_visit[region] * static_cast<double>(cell.visits), group.ranks.size()));
    }
  }
}

// `rows_of` has the rows that each region counts towards.
void add_sizes(const Analysis& analysis, const std::vector<std::vector<ScoreRow*>>& rows_of,
               const ScoreRow& kept, ScoreTable& table) {
  const std::vector<double> bytes_per_visit = trace_bytes_per_visit(analysis);
  for (const RankGroup& group : analysis.groups) {
    std::unordered_map<ScoreRow*, double> sums;
    for_each_share(analysis, group, bytes_per_visit, [&](Index region, double bytes) {
      for (ScoreRow* row : rows_of[region]) sums[row] += bytes;
    });
    // NOLINTNEXTLINE(bugprone-nondeterministic-pointer-iteration-order): the rows are independent.
    for (const auto& [row, bytes] : sums) {
      row->largest_bytes = std::max(row->largest_bytes, bytes);
      if (row == &kept) table.trace_bytes += bytes * static_cast<double>(group.ranks.size());
    }
  }
  table.largest_rank_bytes = kept.largest_bytes;
}

}  // namespace

ScoreTable score_table(const Analysis& analysis, const std::optional<Filter>& filter) {
  ScoreRow all{.type = "ALL", .name = "ALL"};
  ScoreRow filtered{.type = "FLT", .name = "FLT"};
  ScoreRow kept;
  std::map<std::string, ScoreRow> types;
  std::map<std::pair<std::string, RegionType>, ScoreRow> regions;
  std::vector<std::vector<ScoreRow*>> rows_of(analysis.regions.size());
  for (Index i = 0; i < analysis.regions.size(); ++i) {
    const Region& region = analysis.regions[i];
    if (!region.was_entered()) continue;
    const bool is_out = filter && is_filtered(analysis.code, region, *filter);
    const std::string type = type_name(region.type);
    const std::string& name = name_in_filters(analysis.code, region);
    const ScoreRow own{.type = type, .name = name, .region = i};
    rows_of[i] = {&all, is_out ? &filtered : &kept,
                  &types.try_emplace(type, ScoreRow{.type = type, .name = type}).first->second,
                  &regions.try_emplace({name, region.type}, own).first->second};
    for (ScoreRow* row : rows_of[i]) add(*row, region, !filter ? ' ' : is_out ? '+' : '-');
  }
  ScoreTable table;
  add_sizes(analysis, rows_of, kept, table);
  table.types = {all};
  for (auto& [type, row] : types) table.types.push_back(std::move(row));
  for (auto& [name, row] : regions) table.regions.push_back(std::move(row));
  filtered.mark = '+';
  if (filter) table.types.push_back(filtered);
  for (std::vector<ScoreRow>* rows : {&table.types, &table.regions}) {
    for (ScoreRow& row : *rows) row.share = ratio(row.time_s, all.time_s);
  }
  return table;
}

bool is_worth_filtering(const ScoreRow& region, const ScoreTable& table) {
  const auto all = std::ranges::find(table.types, "ALL", &ScoreRow::type);
  return region.type == "USR" && region.region != 0 &&
         ratio(region.largest_bytes, all->largest_bytes) >= 0.01 &&
         region.time_per_visit_s() <= 1e-6;
}

}  // namespace waitscope::analysis
