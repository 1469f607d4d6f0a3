#include <fmt/core.h>

#include <algorithm>

#include "reports/analysis/hotspot_rows.h"
#include "reports/text/sections.h"
#include "support/file.h"

namespace waitscope::text {
namespace {

using namespace analysis;

constexpr double kLeastShownShare = 0.01;
constexpr std::size_t kExplainedFunctions = 5;

std::string name_text(const Code& code, Index function) {
  return clipped(code.function_name(function), 2 * kNameWidth);
}

Cells time_cells(const Hotspots& hotspots, double time_s) {
  return {seconds_text(time_s), percent_text(ratio(time_s, hotspots.compute_s))};
}

std::string function_section(const Analysis& analysis) {
  constexpr double kLeastShownS = 0.0005;
  const Hotspots& hotspots = analysis.hotspots;
  std::vector<Hotspot> rows = hotspot_rows(hotspots);
  std::erase_if(rows, [](const Hotspot& row) { return row.self_s < kLeastShownS; });
  const auto cells_of = [&](const Hotspot& row) {
    Cells cells = time_cells(hotspots, row.self_s);
    if (row.function == kNone) {
      cells.resize(7);
      cells.push_back(fmt::format("{}: asleep or pushed aside", kOffProcessorName));
      return cells;
    }
    cells.push_back(seconds_text(row.total_s));
    add_spread(cells, analysis, row.self_by_rank);
    const Function& function = analysis.code.functions[row.function];
    cells.push_back(site_text(analysis.code, {row.function, function.file, function.line}));
    return cells;
  };
  const Table table(
      {"self[s]", "share", "total[s]", "least", "mean", "most", "on rank", "<function"});
  const char* title = "Hotspots: compute by function";
  std::string note =
      fmt::format("From {}, {} of them with a cut stack.", counted(hotspots.samples, "sample"),
                  percent_text(ratio(hotspots.cut_samples, hotspots.samples)));
  if (hotspots.unplaced_s >= kLeastShownS) {
    note +=
        fmt::format(" No sample fell into {} of the compute.", duration_text(hotspots.unplaced_s));
  }
  return (rows.empty() ? heading(title) : table_section(title, table, rows, cells_of) + "\n") +
         wrapped("  ", note);
}

std::string calls_section(const Analysis& analysis) {
  const Hotspots& hotspots = analysis.hotspots;
  Table table({"time[s]", "<"});
  for (std::size_t i = 0; i < hotspots.functions.size() && i < kExplainedFunctions; ++i) {
    const Hotspot& hotspot = hotspots.functions[i];
    if (hotspot.self_s < kLeastShownShare * hotspots.compute_s) break;
    table.add({seconds_text(hotspot.total_s), name_text(analysis.code, hotspot.function)});
    for (const auto& [calls, label] :
         {std::pair(&hotspot.callers, "  called by "), std::pair(&hotspot.callees, "  calls ")}) {
      for (std::size_t k = 0; k < calls->size() && k < 3; ++k) {
        const Call& call = (*calls)[k];
        if (call.time_s < kLeastShownShare * hotspot.total_s) break;
        table.add({seconds_text(call.time_s), label + name_text(analysis.code, call.function)});
      }
    }
  }
  return table.empty() ? "" : heading("Callers and callees of the hotspots") + table.text();
}

std::string line_and_module_sections(const Analysis& analysis) {
  const Hotspots& hotspots = analysis.hotspots;
  const Code& code = analysis.code;
  const auto row = [&](double time_s, std::string name) {
    Cells cells = time_cells(hotspots, time_s);
    cells.push_back(std::move(name));
    return cells;
  };
  return table_section(
             "Compute by source line", Table({"self[s]", "share", "<line"}), hotspots.lines,
             [&](const LineTime& line) { return row(line.self_s, site_text(code, line.place)); }) +
         table_section(
             "Compute by module", Table({"self[s]", "share", "<module"}), hotspots.modules,
             [&](const ModuleTime& module) {
               return row(module.self_s,
                          module.module == kNone
                              ? "[no module]"
                              : clipped(base_name(code.modules[module.module].path), kNameWidth));
             });
}

std::string tree_section(const Analysis& analysis) {
  constexpr std::size_t kMostTreeRows = 120;
  constexpr std::uint32_t kMostIndent = 40;
  const std::vector<Path>& paths = analysis.paths;
  std::vector<std::vector<Index>> children(paths.size());
  for (Index i = 1; i < paths.size(); ++i) {
    if (paths[i].time_s > kLeastShownShare * paths[0].time_s)
      children[paths[i].parent].push_back(i);
  }
  Table table({"time[s]", "share", "self[s]", "visits", "<path"});
  std::vector<Index> pending = {0};
  for (std::size_t rows = 0; !pending.empty() && rows < kMostTreeRows; ++rows) {
    const Index index = pending.back();
    pending.pop_back();
    const Path& path = paths[index];
    std::string name = clipped(analysis.name_of(path), kNameWidth);
    if (path.kind == PathKind::kRegion && analysis.regions[path.region].site.file != kNone) {
      name += fmt::format(
          " ({})",
          clipped(analysis.code.short_text(analysis.regions[path.region].site), kNameWidth));
    }
    table.add({seconds_text(path.time_s), percent_text(ratio(path.time_s, paths[0].time_s)),
               seconds_text(path.self_s),
               path.visits > 0 && index != 0 ? count_text(path.visits) : "",
               std::string(std::min(path.depth, kMostIndent), ' ') + name});
    std::ranges::stable_sort(children[index], {}, [&](Index child) { return paths[child].time_s; });
    pending.insert(pending.end(), children[index].begin(), children[index].end());
  }
  return heading("Call tree: paths with over 1% of the time") + table.text() +
         (pending.empty() ? "" : "  ...\n");
}

}  // namespace

std::string hotspot_sections(const Analysis& analysis) {
  if (!analysis.run.measured.samples) return tree_section(analysis);
  return function_section(analysis) + calls_section(analysis) + line_and_module_sections(analysis) +
         tree_section(analysis);
}

}  // namespace waitscope::text
