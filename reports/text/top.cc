#include "reports/text/top.h"

#include <fmt/core.h>

#include "reports/text/sections.h"

namespace waitscope::text {
namespace {

using analysis::Analysis;

constexpr std::size_t kHotFunctions = 6;

std::string span_text(double least_s, double most_s) {
  const std::string least = duration_text(least_s);
  const std::string most = duration_text(most_s);
  return least == most ? most : least + " to " + most;
}

std::string state_line(const Analysis& analysis, std::uint64_t now_unix_ns) {
  if (analysis.run.complete) return "The run has ended; `waitscope report` gives its report.\n";
  const auto age_s = [&](std::uint64_t unix_ns) {
    return analysis::seconds(now_unix_ns - std::min(unix_ns, now_unix_ns));
  };
  return fmt::format("Snapshots of {} of {}, taken {} ago.\n", analysis.ranks.size(),
                     analysis::counted(analysis.run.ranks, "rank"),
                     span_text(age_s(analysis.standstill.newest_snapshot_unix_ns),
                               age_s(analysis.standstill.oldest_snapshot_unix_ns)));
}

std::string hot_functions(const Analysis& analysis) {
  Table table({"self", "share", "<function"});
  const auto& functions = analysis.hotspots.functions;
  for (std::size_t i = 0; i < std::min(functions.size(), kHotFunctions) && functions[i].self_s > 0;
       ++i) {
    table.add({duration_text(functions[i].self_s),
               percent_text(analysis::ratio(functions[i].self_s, analysis.hotspots.compute_s)),
               clipped(analysis.code.function_name(functions[i].function), kNameWidth)});
  }
  return table.empty() ? "" : heading("Hot functions") + table.text();
}

}  // namespace

std::string whereabouts_section(const Analysis& analysis) {
  return table_section(
      "Where the ranks were at their last snapshots", Table({"<ranks", "<place", "for"}),
      analysis.standstill.places, [](const analysis::Whereabouts& place) {
        return Cells{analysis::ranges_text(place.ranks), clipped(place.doing, kPageWidth - 30),
                     place.most_s ? span_text(*place.least_s, *place.most_s) : ""};
      });
}

std::string top_screen(const Analysis& analysis, std::uint64_t now_unix_ns) {
  std::string text =
      fmt::format("{} ({})\n", clipped(analysis.run.program, kNameWidth), size_text(analysis.run));
  text += state_line(analysis, now_unix_ns);
  const std::optional<int> score = analysis.efficiency.score();
  text += wrapped(score ? fmt::format("Score so far: {} of 100. ", *score) : "", analysis.verdict);
  for (const std::string& wait : analysis.standstill.waits) text += '\n' + wrapped("", wait);
  return text + whereabouts_section(analysis) + hot_functions(analysis);
}

}  // namespace waitscope::text
