#include <fmt/core.h>

#include <algorithm>

#include "aggregator/profile/counter_rows.h"
#include "reports/text/sections.h"

namespace waitscope::text {
namespace {

using namespace analysis;

std::string number_text(double value) {
  return value < 1000 || value > 1e18 ? fmt::format("{:.3g}", value) : count_text(value);
}

// A cell for each of `columns`, from the values of the same name.
void add_values(Cells& cells, const std::vector<NamedValue>& columns,
                const std::vector<NamedValue>& values) {
  for (const NamedValue& column : columns) {
    const auto found = std::ranges::find(values, column.name, &NamedValue::name);
    cells.push_back(found == values.end() ? "-" : number_text(found->value));
  }
}

Cells event_titles(const Analysis& analysis) {
  Cells titles;
  for (const NamedValue& event : analysis.counters) {
    const bool is_estimated = std::ranges::count(analysis.estimated_counters, event.name) > 0;
    titles.push_back(clipped(event.name, kNameWidth) + (is_estimated ? " (estimated)" : ""));
  }
  return titles;
}

std::string by_region(const Analysis& analysis) {
  Cells titles = event_titles(analysis);
  for (const NamedValue& figure : analysis.derived) {
    titles.emplace_back(
        std::ranges::find(profile::kDerivedCounters, figure.name, &profile::DerivedCounter::key)
            ->label);
  }
  titles.emplace_back("<region");
  return table_section("Counters by region, with nested regions", Table(titles),
                       analysis.regions_by_time(), [&](Index id) {
                         const Region& region = analysis.regions[id];
                         Cells cells;
                         add_values(cells, analysis.counters, region.counters);
                         add_values(cells, analysis.derived, region.derived);
                         cells.push_back(region_text(analysis, region));
                         return cells;
                       });
}

std::string by_thread(const Analysis& analysis) {
  Cells titles = event_titles(analysis);
  titles.insert(titles.begin(), {"rank", "thread"});
  std::vector<Cells> rows;
  for (const RankGroup& group : analysis.groups) {
    for (const Lane& lane : group.lanes) {
      if (lane.counters.empty()) continue;
      Cells& cells = rows.emplace_back(Cells{ranges_text(group.ranks), thread_text(lane)});
      for (const double count : lane.counters) cells.push_back(number_text(count));
    }
  }
  return table_section("Counters by thread", Table(titles), rows,
                       [](const Cells& cells) { return cells; });
}

std::string mpi_variable_sections(const Analysis& analysis) {
  const MpiVariables& variables = analysis.mpi_variables;
  return table_section(
             "MPI_T performance variables and events",
             Table({"total", "most", "on rank", "<kind", "<name", "<mostly at"}), variables.values,
             [&](const MpiValue& value) {
               return Cells{value.total ? number_text(*value.total) : "",
                            number_text(value.most),
                            value.most > 0 ? std::to_string(value.most_rank) : "",
                            value.kind,
                            clipped(value.name, 2 * kNameWidth),
                            value.sites.empty()
                                ? ""
                                : region_text(analysis, analysis.regions[value.sites[0].region])};
             }) +
         table_section("MPI_T control variables", Table({"<name", "<value", "<"}),
                       variables.controls, [](const MpiControl& control) {
                         return Cells{clipped(control.name, 2 * kNameWidth),
                                      clipped(control.value, kNameWidth),
                                      control.is_set_by_user ? "set by the user" : ""};
                       });
}

}  // namespace

std::string counter_sections(const Analysis& analysis) {
  return (analysis.counters.empty() ? "" : by_region(analysis) + by_thread(analysis)) +
         mpi_variable_sections(analysis);
}

}  // namespace waitscope::text
