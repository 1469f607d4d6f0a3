#include "reports/text/score.h"

#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>
#include <cerrno>

#include "cli/command.h"
#include "cli/load_analysis.h"
#include "support/file.h"

namespace waitscope::cli {
namespace {

using analysis::ScoreRow;

constexpr const char* kGeneratedFilter = "initial_waitscope.filter";

struct Request {
  std::string directory;
  bool shows_regions = false;
  std::string order = "maxbuffer";
  std::string filter;
  bool generates_filter = false;
};

void sort_rows(std::vector<ScoreRow>& rows, const std::string& order) {
  if (order == "name") {
    std::ranges::stable_sort(rows, {}, &ScoreRow::name);
  } else if (order == "timepervisit") {
    // The shortest are the ones to filter, so scorep-score puts them first.
    std::ranges::stable_sort(rows, {}, &ScoreRow::time_per_visit_s);
  } else if (order == "totaltime") {
    std::ranges::stable_sort(rows, std::greater<>(), &ScoreRow::time_s);
  } else if (order == "maxbuffer") {
    std::ranges::stable_sort(rows, std::greater<>(), &ScoreRow::largest_bytes);
  } else {
    std::ranges::stable_sort(rows, std::greater<>(), &ScoreRow::visits);
  }
}

ScoreRow& row_of(analysis::ScoreTable& table, std::string_view type) {
  return *std::ranges::find(table.types, type, &ScoreRow::type);
}

// What a filter leaves in the trace.
ScoreRow remainder_of(analysis::ScoreTable& table) {
  const ScoreRow& all = row_of(table, "ALL");
  const ScoreRow& filtered = row_of(table, "FLT");
  return {.mark = '-',
          .type = "ALL",
          .name = "ALL-FLT",
          .largest_bytes = table.largest_rank_bytes,
          .visits = all.visits - filtered.visits,
          .timed_visits = all.timed_visits - filtered.timed_visits,
          .time_s = all.time_s - filtered.time_s,
          .share = all.share - filtered.share};
}

// The given filter's rules, and more for the regions that weigh on what it leaves.
std::string extended_filter(const std::string& rules, analysis::ScoreTable table) {
  row_of(table, "ALL").largest_bytes = table.largest_rank_bytes;
  std::erase_if(table.regions, [](const ScoreRow& row) { return row.mark == '+'; });
  return (rules.empty() ? "" : rules + "\n") + text::filter_text(table);
}

// The user may have edited an earlier one, so it is never replaced.
void write_filter(const std::string& rules) {
  const Descriptor file(open(kGeneratedFilter, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  if (!file && errno == EEXIST) {
    throw std::runtime_error(fmt::format(
        "{} exists: remove it, or rename it and give it to -f to add to it", kGeneratedFilter));
  }
  if (!file || !write_all(file.get(), rules))
    throw_errno(fmt::format("cannot create {}", kGeneratedFilter));
  fmt::print("\nWrote {0}. To use it, set WAITSCOPE_FILTER={0}\n", kGeneratedFilter);
}

int score(const Request& request) {
  std::optional<Filter> filter;
  std::string rules;
  if (!request.filter.empty() && request.generates_filter) {
    rules = read_file(request.filter);
    filter = Filter::parse(rules, request.filter);
  } else if (!request.filter.empty()) {
    filter = Filter::read(request.filter);
  }
  const analysis::Analysis analysis = load_analysis(request.directory);
  analysis::ScoreTable table = analysis::score_table(analysis, filter);
  sort_rows(table.types, request.order);
  if (filter) table.types.push_back(remainder_of(table));
  sort_rows(table.regions, request.order);
  fmt::print("{}", text::trace_size_text(table));
  fmt::print("{}", request.shows_regions ? text::score_text(table.types, table.regions)
                                         : text::score_text(table.types));
  if (!analysis.run.complete) fmt::print("\n{}\n", analysis.run.notices.front().text);
  if (request.generates_filter) write_filter(extended_filter(rules, table));
  return 0;
}

Action declare(Arguments& arguments) {
  static Request request;
  arguments.required("DIR", request.directory, "A run directory, a profile or an OTF2 trace");
  arguments.flag("-r,--regions", request.shows_regions, "Add a row for each region");
  arguments.optional("-s,--sort", "COLUMN", request.order, "Sort by this; maxbuffer by default",
                     {"totaltime", "timepervisit", "visits", "maxbuffer", "name"});
  arguments.optional("-f,--filter", "FILE", request.filter,
                     "Show what this filter would leave out");
  arguments.flag(
      "-g,--generate-filter", request.generates_filter,
      fmt::format("Write {}, which leaves out short, frequent regions", kGeneratedFilter));
  return [] { return score(request); };
}

const Command kScore(30, "score", "Estimate a trace's size by type of region, as scorep-score does",
                     declare);

}  // namespace
}  // namespace waitscope::cli
