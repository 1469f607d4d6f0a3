#include "cli/load_analysis.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>

#include "aggregator/merge/load_run.h"
#include "reports/analysis/naming.h"
#include "reports/html/report_page.h"
#include "support/file.h"
#include "support/options.h"

namespace waitscope::cli {

analysis::Analysis load_analysis(const std::string& path) {
  profile::Profile profile = merge::load_run(path);
  try {
    analysis::add_missing_names(profile.shared, parse_options(environ).options.search_path);
    return analysis::analyse(profile);
  } catch (const profile::FormatError& error) {
    throw profile::FormatError(path + " is not a usable profile: " + error.what());
  }
}

std::string page_of(const analysis::Analysis& analysis) {
  const Options options = parse_options(environ).options;
  return html::report_page(analysis, {options.embed_source, options.search_path});
}

void write_output(const std::string& path, std::string_view bytes) {
  if (path == "-") {
    std::fwrite(bytes.data(), 1, bytes.size(), stdout);
    return;
  }
  struct stat status{};
  if (lstat(path.c_str(), &status) != 0 || S_ISREG(status.st_mode)) return write_file(path, bytes);
  if (!write_all(open_file(path, O_WRONLY | O_TRUNC).get(), bytes))
    throw_errno("cannot write " + path);
}

}  // namespace waitscope::cli
