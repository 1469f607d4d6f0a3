#pragma once

#include <optional>
#include <string>
#include <vector>

#include "reports/analysis/analysis.h"
#include "support/filter.h"

namespace waitscope::analysis {

// A row of the table that scorep-score prints. Times are exclusive.
struct ScoreRow {
  char mark = ' ';  // With a filter: '+' if it is filtered out, '-' if kept, '*' if partly.
  std::string type;
  std::string name;
  double largest_bytes = 0;  // Of a trace, on the rank that has the most.
  std::uint64_t visits = 0;
  std::uint64_t timed_visits = 0;
  double time_s = 0;
  double share = 0;
  Index region = kNone;  // One of the sites, in a row for a region.

  double time_per_visit_s() const { return ratio(time_s, timed_visits); }
};

struct ScoreTable {
  // Of a trace, without what the filter leaves out.
  double trace_bytes = 0;
  double largest_rank_bytes = 0;
  std::vector<ScoreRow> types;    // ALL, each type and, with a filter, FLT.
  std::vector<ScoreRow> regions;  // One for each name and type, whatever its sites.
};

// Rows come in the order of their names.
ScoreTable score_table(const Analysis& analysis, const std::optional<Filter>& filter = {});

// Whether leaving the region out would take away much recording and little insight.
bool is_worth_filtering(const ScoreRow& region, const ScoreTable& table);

}  // namespace waitscope::analysis
