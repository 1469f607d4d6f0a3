#include <unistd.h>

#include <cstdlib>

#include "aggregator/profile/profile_file.h"
#include "aggregator/profile/run_directory.h"
#include "aggregator/profile/run_rows.h"
#include "cli/command.h"
#include "cli/finish_trace.h"
#include "cli/load_analysis.h"
#include "cli/page.h"
#include "reports/analysis/names.h"
#include "reports/analysis/naming.h"
#include "reports/text/report.h"
#include "reports/text/summary.h"
#include "support/file.h"
#include "support/log.h"
#include "support/options.h"
#include "support/progress.h"
#include "support/words.h"

namespace waitscope::cli {
namespace {

struct Request {
  std::string profile;
  std::optional<double> shutdown_ns;
  std::string directory;
  std::string shown_as;
  bool has_trace = false;
};

bool attempt(const std::string& what, const auto& step) {
  try {
    step();
    return true;
  } catch (const std::exception& error) {
    log::warn("Cannot {}: {}", what, analysis::plain_text(error.what()));
    return false;
  }
}

void store_shutdown(profile::Tables& shared, double shutdown_ns) {
  auto run = shared.only_row<profile::RunRow>();
  run.shutdown_ns = static_cast<std::uint64_t>(shutdown_ns);
  shared.add<profile::RunRow>({run});
}

// Gives the summary's last line.
std::string write_reports(const Request& request, const analysis::Analysis& analysis) {
  const auto write = [&](const std::string& name, auto make) {
    return attempt("write " + name,
                   [&] { write_file(request.directory + "/" + name, make(analysis)); });
  };
  const bool has_text = write(profile::kTextReportName, text::report);
  const bool has_page = write(profile::kHtmlReportName, page_of);
  const std::string shown = analysis::plain_text(request.shown_as);
  if (!has_text && !has_page)
    return "For the report, run: waitscope report " + path_for_shell(shown);
  const bool has_trace =
      access((request.directory + "/" + profile::kTraceAnchorName).c_str(), F_OK) == 0;
  return fmt::format(
      "Report: {}/{}{}", shown, has_page ? profile::kHtmlReportName : profile::kTextReportName,
      has_trace ? fmt::format(" (and {} beside it)", profile::kTraceAnchorName) : "");
}

bool wants_colour() {
  const char* refusal = std::getenv("NO_COLOR");
  return isatty(STDERR_FILENO) != 0 && (refusal == nullptr || *refusal == '\0');
}

int finish(const Request& request) {
  const Options options = parse_options(environ).options;
  log::start(options.log);
  profile::Profile profile = profile::read_profile(request.profile);
  store_shutdown(profile.shared, request.shutdown_ns.value_or(0));
  attempt("name the program's functions", [&] {
    const Progress naming("Naming functions");
    analysis::add_missing_names(profile.shared, options.search_path);
  });
  const bool has_directory = !request.directory.empty();
  const auto store = [&] {
    profile::write_profile(request.directory + "/" + profile::kProfileName, profile);
  };
  if (has_directory) attempt("store the names in the profile", store);
  if (request.has_trace &&
      attempt("finish the trace", [&] { finish_trace(request.directory, profile); })) {
    attempt("store the trace's figures in the profile", store);
  }
  const analysis::Analysis analysis = analysis::analyse(profile);
  const std::string last_line = has_directory ? write_reports(request, analysis) : "";
  if (log::enabled(log::Level::kWarn)) {
    write_all(STDERR_FILENO, text::summary(analysis, last_line, wants_colour()));
  }
  return 0;
}

Action declare(Arguments& arguments) {
  static Request request;
  arguments.required("PROFILE", request.profile, "The merged profile");
  arguments.optional("--shutdown-ns", "N", request.shutdown_ns, "How long the merge took");
  arguments.optional("--directory", "DIR", request.directory, "Where the reports go");
  arguments.optional("--shown-as", "TEXT", request.shown_as, "The directory's name in the summary");
  arguments.flag("--trace", request.has_trace, "The ranks have written events");
  return [] { return finish(request); };
}

// The library runs this at the end of every run.
const Command kFinish(100, "finish", "", declare);

}  // namespace
}  // namespace waitscope::cli
