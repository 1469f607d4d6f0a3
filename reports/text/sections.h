#pragma once

#include <string>

#include "reports/analysis/analysis.h"
#include "reports/text/layout.h"

// The parts of the text report, each under its headings. One with nothing to show is empty.
namespace waitscope::text {

std::string account_sections(const analysis::Analysis& analysis);
std::string trace_sections(const analysis::Analysis& analysis);
std::string hotspot_sections(const analysis::Analysis& analysis);
std::string region_sections(const analysis::Analysis& analysis);
std::string communication_sections(const analysis::Analysis& analysis);
std::string counter_sections(const analysis::Analysis& analysis);
std::string resource_sections(const analysis::Analysis& analysis);
std::string rank_sections(const analysis::Analysis& analysis);

// The most rows that a table shows. The JSON has them all.
inline constexpr std::size_t kMostRows = 20;
inline constexpr std::size_t kNameWidth = 48;

std::string size_text(const analysis::RunFacts& run);  // "2 ranks, 4 threads, 3.1 s".
// "halo (halo.c:12)".
std::string site_text(const analysis::Code& code, const analysis::Place& place);
// "MPI_Send in halo (halo.c:12)".
std::string region_text(const analysis::Analysis& analysis, const analysis::Region& region);

// A heading and a table of the first items, or nothing if there are none. `cells` gives a row.
std::string table_section(std::string_view title, Table table, const auto& items, auto cells) {
  if (items.empty()) return "";
  for (std::size_t i = 0; i < items.size() && i < kMostRows; ++i) table.add(cells(items[i]));
  return heading(title) + table.text() + rest_note(kMostRows, items.size());
}

using Cells = std::vector<std::string>;

inline std::string bytes_cell(std::uint64_t bytes) { return bytes == 0 ? "" : bytes_text(bytes); }
// Four cells: least, mean, most and the rank with the most. They are empty for a single rank.
void add_spread(Cells& cells, const analysis::Analysis& analysis, const analysis::Spread& spread);
std::string thread_text(const analysis::Lane& lane);  // "2", or "3-7" for one that holds several.

// Those that were entered, longest first.
std::vector<const analysis::Region*> regions_of(const analysis::Analysis& analysis,
                                                std::initializer_list<analysis::RegionType> types);

}  // namespace waitscope::text
