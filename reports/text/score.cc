#include "reports/text/score.h"

#include <fmt/core.h>

#include <cmath>

#include "aggregator/trace/conventions.h"
#include "reports/text/layout.h"

namespace waitscope::text {

std::string trace_size_text(const analysis::ScoreTable& table) {
  return fmt::format(
      "Estimated aggregate size of event trace:                   {}\n"
      "Estimated requirements for largest trace buffer (max_buf): {}\n"
      "Estimated memory requirements (nothing to set):            {}\n\n",
      bytes_text(table.trace_bytes), bytes_text(table.largest_rank_bytes),
      bytes_text(std::min<double>(table.largest_rank_bytes, trace::kMostBufferBytes)));
}

std::string score_text(const std::vector<analysis::ScoreRow>& types,
                       const std::vector<analysis::ScoreRow>& regions) {
  Table table(
      {"flt", "type", "max_buf[B]", "visits", "time[s]", "time[%]", "time/visit[us]", "<region"});
  for (const auto* rows : {&types, &regions}) {
    for (const analysis::ScoreRow& row : *rows) {
      table.add({std::string(1, row.mark), row.type, count_text(std::llround(row.largest_bytes)),
                 count_text(row.visits), fmt::format("{:.2f}", row.time_s),
                 fmt::format("{:.1f}", 100 * row.share),
                 fmt::format("{:.2f}", 1e6 * row.time_per_visit_s()), clipped(row.name, 200)});
    }
  }
  std::string text = table.text();
  std::size_t end = 0;
  for (std::size_t line = 0; line <= types.size(); ++line) end = text.find('\n', end) + 1;
  return regions.empty() ? text : text.insert(end, "\n");
}

std::string filter_text(const analysis::ScoreTable& table) {
  std::string text =
      "# User regions with at least 1% of the largest buffer and at most 1 us a visit.\n"
      "SCOREP_REGION_NAMES_BEGIN\n";
  for (const analysis::ScoreRow& row : table.regions) {
    if (!is_worth_filtering(row, table)) continue;
    text += fmt::format("  # {} visits of {}\n  EXCLUDE {}\n", count_text(row.visits),
                        duration_text(row.time_per_visit_s()), Filter::escape(row.name));
  }
  return text + "SCOREP_REGION_NAMES_END\n";
}

}  // namespace waitscope::text
