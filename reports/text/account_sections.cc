#include <fmt/core.h>

#include <algorithm>

#include "reports/analysis/ordering.h"
#include "reports/text/sections.h"

namespace waitscope::text {
namespace {

using namespace analysis;

std::string time_section(const Analysis& analysis) {
  const RunFacts& run = analysis.run;
  Table table({"<class", "time[s]", "share", "least", "mean", "most", "on rank"});
  for (const auto& [time_class, key, label] : kTimeClasses) {
    if (!is_known(time_class, analysis.time, run.measured)) {
      table.add({label, "-", "-"});
      continue;
    }
    const double time_s = analysis.time[time_class];
    Cells cells = {label, seconds_text(time_s),
                   percent_text(ratio(time_s, analysis.time.total_s()))};
    add_spread(cells, analysis, analysis.time_by_rank[static_cast<std::size_t>(time_class)]);
    table.add(cells);
  }
  table.add({"Total", seconds_text(analysis.time.total_s())});
  std::string outside = "start-up " + duration_text(run.startup_s);
  if (run.shutdown_s > 0) outside += ", shut-down " + duration_text(run.shutdown_s);
  if (run.paused_s > 0) outside += ", pauses " + duration_text(run.paused_s);
  return heading("Where the time went") + table.text() + "\n" +
         wrapped(
             "  ",
             fmt::format("Times are summed over the threads.{} Outside the account: {}.{}",
                         analysis.ranks.size() > 1
                             ? " Here and below, least, mean and most are the seconds of one rank."
                             : "",
                         outside,
                         run.uses_mpi && !analysis.trace
                             ? " MPI's split into waiting and transfer is estimated; a run with "
                               "--trace makes it exact."
                             : ""));
}

std::string efficiency_section(const Efficiency& efficiency) {
  Table table({"<", "", "<"});
  for (const FactorName& name : kFactors) {
    const Figure factor = efficiency.*name.factor;
    table.add({std::string(2 * name.depth, ' ') + name.label, percent_text(factor),
               factor ? name.meaning : "not measured"});
  }
  return heading("Efficiency") + table.text();
}

std::string user_region_section(const Analysis& analysis) {
  std::vector<UserRegion> regions = analysis.user_regions;
  sort_largest_first(regions, [](const UserRegion& region) { return region.time.total_s(); });
  const Table table({"score", "time[s]", "compute", "MPI wait", "transfer", "serial", "imbalance",
                     "overhead", "locks", "I/O", "<region"});
  return table_section("User regions", table, regions, [&](const UserRegion& region) {
    const std::optional<int> score = region.efficiency.score();
    Cells cells = {score ? std::to_string(*score) : "-", seconds_text(region.time.total_s())};
    for (const TimeClassName& name : kTimeClasses) {
      const bool occurs = analysis.time[name.time_class] > 0;
      cells.push_back(
          occurs ? percent_text(ratio(region.time[name.time_class], region.time.total_s())) : "");
    }
    cells.push_back(clipped(region.name, kNameWidth));
    return cells;
  });
}

}  // namespace

void add_spread(Cells& cells, const Analysis& analysis, const Spread& spread) {
  if (analysis.ranks.size() == 1) return cells.resize(cells.size() + 4);
  cells.insert(cells.end(),
               {seconds_text(spread.least), seconds_text(spread.mean), seconds_text(spread.most),
                spread.most > 0 ? std::to_string(spread.most_rank) : ""});
}

std::string account_sections(const Analysis& analysis) {
  return time_section(analysis) + efficiency_section(analysis.efficiency) +
         user_region_section(analysis);
}

}  // namespace waitscope::text
