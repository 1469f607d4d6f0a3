#include <fmt/core.h>

#include <algorithm>

#include "aggregator/profile/openmp_rows.h"
#include "reports/text/sections.h"

namespace waitscope::text {
namespace {

using namespace analysis;
namespace openmp = profile::openmp;

std::string mpi_section(const Analysis& analysis) {
  const Table table({"time[s]", "wait[s]", "least", "mean", "most", "on rank", "visits", "sent",
                     "received", "<call"});
  return table_section(
      "MPI calls", table, regions_of(analysis, {RegionType::kMpi}), [&](const Region* region) {
        Cells cells = {seconds_text(region->time_s), seconds_text(region->wait_s)};
        add_spread(cells, analysis, region->time_by_rank);
        cells.insert(cells.end(),
                     {count_text(region->visits), bytes_cell(region->bytes_sent),
                      bytes_cell(region->bytes_received), region_text(analysis, *region)});
        return cells;
      });
}

std::string plain_section(std::string_view title, const Analysis& analysis,
                          std::initializer_list<RegionType> types) {
  const Table table({"time[s]", "self[s]", "wait[s]", "overhead", "least", "mean", "most",
                     "on rank", "visits", "<region"});
  std::vector<const Region*> regions = regions_of(analysis, types);
  std::erase(regions, analysis.regions.data());
  return table_section(title, table, regions, [&](const Region* region) {
    Cells cells = {seconds_text(region->time_s), seconds_text(region->self_s),
                   seconds_text(region->nested_wait_s),
                   region->overhead_s > 0 ? seconds_text(region->overhead_s) : ""};
    add_spread(cells, analysis, region->time_by_rank);
    cells.insert(cells.end(), {count_text(region->visits), region_text(analysis, *region)});
    return cells;
  });
}

std::string construct_facts(const Region& region) {
  std::string facts;
  const auto add = [&](const std::string& fact) { facts += (facts.empty() ? "" : ", ") + fact; };
  for (const Detail& detail : region.details) {
    if (detail.metric == openmp::kSchedule && detail.index < openmp::kScheduleNames.size()) {
      add(openmp::kScheduleNames[detail.index]);
    }
  }
  for (const auto& [metric, noun] :
       {std::pair(openmp::kForks, "fork"), std::pair(openmp::kIterations, "iteration"),
        std::pair(openmp::kChunks, "chunk"), std::pair(openmp::kTasksCreated, "task")}) {
    if (const auto count = region.detail_sum(metric)) add(counted(*count, noun));
  }
  if (region.kind == profile::RegionKind::kOmpTask) {
    add(fmt::format("{} of {}", counted(region.visits, "task"),
                    duration_text(ratio(region.self_s, region.visits))));
  }
  if (const auto held_ns = region.detail_sum(openmp::kHoldTime)) {
    add(fmt::format("held {}, waited {}, {} contended", duration_text(seconds(*held_ns)),
                    duration_text(region.wait_s),
                    count_text(region.detail_sum(openmp::kContended).value_or(0))));
  }
  return facts;
}

std::string construct_section(const Analysis& analysis) {
  std::vector<const Region*> regions = regions_of(analysis, {RegionType::kOmp});
  std::erase_if(regions, [](const Region* region) { return construct_facts(*region).empty(); });
  const Table table({"least[s]", "most[s]", "on thread", "<construct"});
  return table_section(
      "OpenMP constructs: a thread's time, less its waiting", table, regions,
      [&](const Region* region) {
        SpreadMeter meter;
        for (Index thread = 0; thread < region->threads.size(); ++thread) {
          const ThreadShare& share = region->threads[thread];
          if (share.visits > 0)
            meter.add(thread,
                      ratio(std::max(share.time_s - share.nested_wait_s, 0.0), region->ranks));
        }
        const Spread busy = meter.over(0);
        return Cells{seconds_text(busy.least), seconds_text(busy.most),
                     std::to_string(busy.most_rank),
                     region_text(analysis, *region) + ": " + construct_facts(*region)};
      });
}

}  // namespace

std::vector<const Region*> regions_of(const Analysis& analysis,
                                      std::initializer_list<RegionType> types) {
  std::vector<const Region*> regions;
  for (const Index index : analysis.regions_by_time()) {
    const Region& region = analysis.regions[index];
    if (std::ranges::find(types, region.type) != types.end()) regions.push_back(&region);
  }
  return regions;
}

std::string region_sections(const Analysis& analysis) {
  return plain_section("User regions and instrumented functions, by site", analysis,
                       {RegionType::kUsr, RegionType::kCom}) +
         plain_section("OpenMP regions", analysis, {RegionType::kOmp}) +
         construct_section(analysis) + mpi_section(analysis);
}

}  // namespace waitscope::text
