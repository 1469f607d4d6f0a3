#include "reports/analysis/score_table.h"

#include <algorithm>
#include <map>

#include "reports/analysis/ordering.h"
#include "reports/analysis/region_totals.h"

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

}  // namespace

ScoreTable score_table(const Analysis& analysis, const std::optional<Filter>& filter) {
  ScoreRow all{.type = "ALL", .name = "ALL"};
  ScoreRow filtered{.type = "FLT", .name = "FLT"};
  std::map<std::string, ScoreRow> types;
  std::map<std::pair<std::string, RegionType>, ScoreRow> regions;
  for (Index i = 0; i < analysis.regions.size(); ++i) {
    const Region& region = analysis.regions[i];
    if (!region.was_entered()) continue;
    const bool is_out = filter && is_filtered(analysis.code, region, *filter);
    const char mark = !filter ? ' ' : is_out ? '+' : '-';
    const std::string type = type_name(region.type);
    const std::string& name = name_in_filters(analysis.code, region);
    add(all, region, mark);
    add(types.try_emplace(type, ScoreRow{.type = type, .name = type}).first->second, region, mark);
    add(regions.try_emplace({name, region.type}, ScoreRow{.type = type, .name = name, .region = i})
            .first->second,
        region, mark);
    if (is_out) add(filtered, region, mark);
  }
  ScoreTable table{.types = {all}};
  for (auto& [type, row] : types) table.types.push_back(std::move(row));
  for (auto& [name, row] : regions) table.regions.push_back(std::move(row));
  filtered.mark = '+';
  if (filter) table.types.push_back(filtered);
  for (std::vector<ScoreRow>* rows : {&table.types, &table.regions}) {
    for (ScoreRow& row : *rows) row.share = ratio(row.time_s, all.time_s);
    sort_largest_first(*rows, &ScoreRow::time_s);
  }
  return table;
}

// A trace would hold the same bytes for each visit, so the share of visits is that of its size.
bool is_worth_filtering(const ScoreRow& region, const ScoreTable& table) {
  const auto all = std::ranges::find(table.types, "ALL", &ScoreRow::type);
  return region.type == "USR" && region.region != 0 && ratio(region.visits, all->visits) >= 0.01 &&
         region.time_per_visit_s() <= 1e-6;
}

}  // namespace waitscope::analysis
