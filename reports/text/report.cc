#include "reports/text/report.h"

#include <fmt/core.h>

#include <ctime>

#include "reports/text/findings.h"
#include "reports/text/score.h"
#include "reports/text/sections.h"
#include "reports/text/top.h"

namespace waitscope::text {
namespace {

using analysis::Analysis;

std::string date_text(std::uint64_t unix_ns) {
  const std::time_t time = unix_ns / 1'000'000'000;
  std::tm parts{};
  char text[64] = "";
  std::strftime(text, sizeof text, "%Y-%m-%d %H:%M:%S UTC", gmtime_r(&time, &parts));
  return text;
}

std::string opening(const Analysis& analysis) {
  const analysis::RunFacts& run = analysis.run;
  std::string text = fmt::format("Waitscope report for {} ({})\n\n", run.program, size_text(run));
  const std::optional<int> score = analysis.efficiency.score();
  text += wrapped(score ? fmt::format("Score {} of 100. ", *score) : "", analysis.verdict);
  if (analysis.trace) {
    text += fmt::format("Waits are exact: they come from a trace of {}.\n",
                        analysis::counted(analysis.trace->events, "event"));
  }
  if (!run.notices.empty()) text += '\n';
  for (const analysis::Notice& notice : run.notices) text += wrapped("Note: ", notice.text);
  return text;
}

std::string run_section(const analysis::RunFacts& run) {
  constexpr std::size_t kValueWidth = 200;
  Table table({"<", "<"});
  table.add({"Command", clipped(run.command, kValueWidth)});
  table.add({"Directory", clipped(run.working_directory, kValueWidth)});
  table.add({"Started", date_text(run.start_unix_ns)});
  table.add({"Hosts",
             clipped(run.hosts.front(), kValueWidth) +
                 (run.hosts.size() > 1 ? fmt::format(" and {} more", run.hosts.size() - 1) : "")});
  table.add({"Waitscope", clipped(run.tool_version, kValueWidth)});
  for (const analysis::Setting& setting : run.settings) {
    table.add({clipped(setting.name, kNameWidth),
               clipped(setting.value, kValueWidth) +
                   (setting.ranks < run.ranks && run.complete
                        ? fmt::format(" (on {})", analysis::counted(setting.ranks, "rank"))
                        : "")});
  }
  return heading("The run") + table.text();
}

}  // namespace

std::string size_text(const analysis::RunFacts& run) {
  return fmt::format("{}, {}", run.shape(), duration_text(run.wall_s));
}

std::string site_text(const analysis::Code& code, const analysis::Place& place) {
  std::string function = clipped(code.function_name(place.function), kNameWidth);
  if (place.file == analysis::kNone) return function;
  return fmt::format("{} ({})", function, clipped(code.short_text(place), kNameWidth));
}

std::string region_text(const Analysis& analysis, const analysis::Region& region) {
  std::string site = site_text(analysis.code, region.site);
  if (region.kind == profile::RegionKind::kFunction && !site.empty()) return site;
  return clipped(region.name, kNameWidth) + (site.empty() ? "" : " in " + site);
}

std::string report(const Analysis& analysis) {
  return opening(analysis) + findings_text(analysis) + whereabouts_section(analysis) +
         account_sections(analysis) + trace_sections(analysis) + hotspot_sections(analysis) +
         region_sections(analysis) + communication_sections(analysis) + counter_sections(analysis) +
         rank_sections(analysis) + resource_sections(analysis) +
         heading("Self time by type of region") +
         score_text(analysis::score_table(analysis).types) + run_section(analysis.run);
}

}  // namespace waitscope::text
