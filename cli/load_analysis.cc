#include "cli/load_analysis.h"

#include <unistd.h>

#include "aggregator/merge/load_run.h"
#include "reports/analysis/naming.h"
#include "reports/trace/import/import.h"
#include "reports/trace/import/run_files.h"
#include "reports/trace/replay/replay.h"
#include "support/options.h"
#include "support/progress.h"

namespace waitscope::cli {
namespace {

profile::Profile load_profile(const trace::RunFiles& files) {
  const Progress reading("Reading the profile");
  profile::Profile profile = merge::load_run(files.profile);
  if (!files.anchor.empty()) trace::add_exact_figures(profile, files.anchor);
  return profile;
}

}  // namespace

analysis::Analysis load_analysis(const std::string& path) {
  const trace::RunFiles files = trace::find_run_files(path);
  if (files.profile.empty()) return analysis::analyse(trace::import_trace(files.anchor));
  profile::Profile profile = load_profile(files);
  try {
    const Progress naming("Naming functions");
    analysis::add_missing_names(profile.shared, parse_options(environ).options.search_path);
    return analysis::analyse(profile);
  } catch (const profile::FormatError& error) {
    throw profile::FormatError(path + " is not a usable profile: " + error.what());
  }
}

}  // namespace waitscope::cli
