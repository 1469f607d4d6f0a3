#include "reports/analysis/analysis.h"

#include <algorithm>

#include "aggregator/profile/run_rows.h"
#include "reports/analysis/account_totals.h"
#include "reports/analysis/accounting.h"
#include "reports/analysis/counter_totals.h"
#include "reports/analysis/diagnosis/diagnoser.h"
#include "reports/analysis/lanes.h"
#include "reports/analysis/names.h"
#include "reports/analysis/ordering.h"
#include "reports/analysis/path_totals.h"
#include "reports/analysis/placement_totals.h"
#include "reports/analysis/rank_reader.h"
#include "reports/analysis/region_totals.h"
#include "reports/analysis/resource_totals.h"
#include "reports/analysis/run_reading.h"
#include "reports/analysis/sample_shares.h"
#include "reports/analysis/standstill_finder.h"
#include "reports/analysis/timeline.h"
#include "reports/analysis/trace_totals.h"
#include "reports/analysis/traffic_totals.h"
#include "reports/analysis/verdict.h"
#include "support/progress.h"

namespace waitscope::analysis {

const std::string& Analysis::name_of(const Path& path) const {
  static const std::string kOffProcessor = kOffProcessorName;
  if (path.kind == PathKind::kOffProcessor) return kOffProcessor;
  return path.region != kNone ? regions[path.region].name : code.function_name(path.function);
}

std::vector<std::string_view> Analysis::frames_of(Index path) const {
  std::vector<std::string_view> frames(paths[path].depth);
  for (; path != 0; path = paths[path].parent) frames[paths[path].depth - 1] = name_of(paths[path]);
  return frames;
}

std::vector<Index> Analysis::regions_by_time() const {
  std::vector<Index> order;
  for (Index i = 0; i < regions.size(); ++i) {
    if (regions[i].was_entered()) order.push_back(i);
  }
  sort_largest_first(order, [&](Index i) { return regions[i].time_s; });
  return order;
}

Analysis analyse(const profile::Profile& profile) {
  Progress progress("Analysing", profile.ranks.size());
  Analysis analysis{.run = read_run_facts(profile)};
  const double last_arrival_s = seconds(profile.shared.only_row<profile::RunRow>().account_wall_ns);
  analysis.timeline_bin_s = last_arrival_s / Analysis::kTimelineBins;

  Catalog catalog(profile.shared, analysis);
  Diagnoser diagnoser(profile, catalog, analysis);
  SampleShares samples(profile.shared, catalog, analysis);
  AccountTotals accounts(analysis);
  RegionTotals regions(profile.shared, catalog, analysis);
  PathTotals paths(analysis);
  TrafficTotals traffic(profile, analysis);
  CounterTotals counters(profile.shared, catalog, analysis);
  ResourceTotals resources(catalog, analysis);
  PlacementTotals placement(analysis);
  StandstillFinder standstill(catalog, analysis);
  TraceTotals trace(profile.shared, catalog, analysis);
  Grouping grouping(profile.ranks.size(), analysis);
  for_each_rank(profile, catalog, last_arrival_s, [&](RankData& rank) {
    diagnoser.split_waits(rank);
    std::vector<Lane> lanes = samples.place(rank);
    accounts.add(rank, RankAccounts(rank, catalog, analysis), lanes);
    diagnoser.add_rank(rank, analysis.ranks.back());
    add_timelines(rank, analysis.timeline_bin_s, lanes);
    trace.add(rank);
    regions.add(rank);
    paths.add(rank.rank, lanes);
    traffic.add(rank);
    counters.add(rank, lanes);
    resources.add(rank);
    if (!analysis.run.complete) standstill.add(rank);
    placement.add(rank, analysis.ranks.back());
    grouping.add(std::move(lanes));
    progress.advance();
  });
  grouping.finish();
  accounts.finish();
  regions.finish();
  paths.finish();
  traffic.finish();
  counters.finish();
  resources.finish();
  placement.finish();
  trace.finish();
  analysis.mpi_variables = read_mpi_variables(profile.shared, catalog);
  if (!analysis.run.complete) analysis.standstill = standstill.finish();
  conclude(analysis);
  analysis.diagnosis = diagnoser.finish(analysis);
  return analysis;
}

}  // namespace waitscope::analysis
