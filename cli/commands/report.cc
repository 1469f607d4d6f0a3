#include "reports/text/report.h"

#include <fmt/core.h>

#include "cli/command.h"
#include "cli/load_analysis.h"
#include "cli/output.h"
#include "cli/page.h"

namespace waitscope::cli {
namespace {

struct Request {
  std::string directory;
  std::string html;
};

int report(const Request& request) {
  const analysis::Analysis analysis = load_analysis(request.directory);
  if (!request.html.empty()) write_output(request.html, page_of(analysis));
  fmt::print("{}", text::report(analysis));
  return 0;
}

Action declare(Arguments& arguments) {
  static Request request;
  arguments.required("DIR", request.directory, "A run directory, a profile or an OTF2 trace");
  arguments.optional("--html", "FILE", request.html, "Also write the page to this file");
  return [] { return report(request); };
}

const Command kReport(20, "report", "Print the text report, also of a run that died", declare);

}  // namespace
}  // namespace waitscope::cli
