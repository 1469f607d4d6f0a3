#include "reports/text/score.h"

#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>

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
    std::ranges::stable_sort(rows, std::greater<>(), &ScoreRow::time_per_visit_s);
  } else if (order == "totaltime") {
    std::ranges::stable_sort(rows, std::greater<>(), &ScoreRow::time_s);
  } else if (order == "maxbuffer") {
    std::ranges::stable_sort(rows, std::greater<>(), &ScoreRow::largest_bytes);
  } else {
    std::ranges::stable_sort(rows, std::greater<>(), &ScoreRow::visits);
  }
}

// The user may have edited an earlier one, so it is never replaced.
void generate_filter(const analysis::ScoreTable& table) {
  const Descriptor file(open(kGeneratedFilter, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  if (!file || !write_all(file.get(), text::filter_text(table))) {
    throw_errno(fmt::format("cannot create {}", kGeneratedFilter));
  }
  fmt::print("\nWrote {0}. To use it, set WAITSCOPE_FILTER={0}\n", kGeneratedFilter);
}

int score(const Request& request) {
  std::optional<Filter> filter;
  if (!request.filter.empty()) filter = Filter::read(request.filter);
  const analysis::Analysis analysis = load_analysis(request.directory);
  analysis::ScoreTable table = analysis::score_table(analysis, filter);
  sort_rows(table.types, request.order);
  sort_rows(table.regions, request.order);
  fmt::print("{}", text::trace_size_text(table));
  fmt::print("{}", request.shows_regions ? text::score_text(table.types, table.regions)
                                         : text::score_text(table.types));
  if (!analysis.run.complete) fmt::print("\n{}\n", analysis.run.notices.front().text);
  if (request.generates_filter) generate_filter(table);
  return 0;
}

Action declare(Arguments& arguments) {
  static Request request;
  arguments.required("DIR", request.directory, "A run directory or a profile");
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
