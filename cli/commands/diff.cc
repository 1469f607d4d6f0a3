#include <fmt/core.h>

#include <cmath>
#include <stdexcept>

#include "cli/command.h"
#include "cli/load_analysis.h"
#include "cli/output.h"
#include "reports/export/comparison.h"
#include "reports/html/compare_pages.h"
#include "reports/text/comparison.h"
#include "support/log.h"

namespace waitscope::cli {
namespace {

struct Request {
  std::string before;
  std::string after;
  std::optional<double> fail_above;
  std::string html;
  bool json = false;
};

int judge(const analysis::Diff& diff, double limit_percent) {
  for (const analysis::Digest* digest : {&diff.before, &diff.after}) {
    if (digest->run.complete) continue;
    throw std::runtime_error(
        fmt::format("--fail-above cannot compare wall times: {} is a partial run", digest->label));
  }
  if (100 * diff.wall_change <= limit_percent) return 0;
  log::error("the wall time changed by {:+.1f}%, which is above the limit of {}%",
             100 * diff.wall_change, limit_percent);
  return 1;
}

int diff(const Request& request) {
  if (request.fail_above && !std::isfinite(*request.fail_above))
    throw std::runtime_error("--fail-above takes a number of percent");
  analysis::Digest before(request.before, load_analysis(request.before));
  const analysis::Diff diff =
      analysis::compare(std::move(before), {request.after, load_analysis(request.after)});
  if (!request.html.empty()) write_output(request.html, html::diff_page(exports::diff_json(diff)));
  write_output("-", request.json ? exports::diff_json(diff) : text::diff_text(diff));
  return request.fail_above ? judge(diff, *request.fail_above) : 0;
}

Action declare(Arguments& arguments) {
  static Request request;
  arguments.required("A", request.before, "The earlier run");
  arguments.required("B", request.after, "The later run");
  arguments.optional("--fail-above", "PERCENT", request.fail_above,
                     "Exit with status 1 if B's wall time is longer than A's by more than this");
  arguments.optional("--html", "FILE", request.html, "Also write a page to this file");
  arguments.flag("--json", request.json, "Print JSON in place of text");
  return [] { return diff(request); };
}

const Command kDiff(40, "diff", "Show what changed between two runs", declare);

}  // namespace
}  // namespace waitscope::cli
