#include "cli/finish_trace.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "aggregator/profile/run_directory.h"
#include "aggregator/profile/run_rows.h"
#include "aggregator/trace/otf2/archive.h"
#include "aggregator/trace/otf2/definitions.h"
#include "reports/analysis/catalog.h"
#include "reports/analysis/names.h"
#include "reports/trace/replay/replay.h"
#include "support/log.h"

namespace waitscope::cli {
namespace {

namespace otf2 = trace::otf2;

// One process reads the whole trace while the job holds its nodes: some 20 s and 3 minutes.
constexpr std::uint64_t kMostEventsToAnalyse = 100'000'000;
constexpr std::uint64_t kMostEventsToRepair = 1'000'000'000;
constexpr int kMostCallersShown = 12;

std::string callers_of(const analysis::Analysis& names, analysis::Index path) {
  std::string text;
  path = names.paths[path].parent;
  for (int shown = 0; path != 0 && path != analysis::kNone; path = names.paths[path].parent) {
    if (++shown > kMostCallersShown) return "... > " + text;
    text = names.name_of(names.paths[path]) + (text.empty() ? "" : " > ") + text;
  }
  return text;
}

std::vector<otf2::RegionDefinition> define_regions(const profile::Tables& shared) {
  analysis::Analysis names;
  const analysis::Catalog catalog(shared, names);
  std::unordered_map<Id, std::string> own_names;
  for (const auto& row : shared.rows<profile::RegionRow>()) own_names[row.id] = row.name;
  std::vector<otf2::RegionDefinition> regions;
  for (const auto& row : shared.rows<profile::NodeRow>()) {
    const analysis::Node& node = catalog.nodes()[catalog.find_node(row.id)];
    const analysis::Region& region = names.regions[node.region];
    const analysis::Index function = region.site.function;
    const bool is_function =
        node.kind == profile::RegionKind::kFunction && function != analysis::kNone;
    regions.push_back(
        {row.id, node.kind,
         node.kind == region.kind ? region.name : analysis::plain_text(own_names[row.region]),
         is_function ? names.code.functions[function].linkage_name : "",
         callers_of(names, node.path), names.code.file_name(region.site.file), region.site.line,
         row.frame != 0});
  }
  return regions;
}

void warn(profile::Profile& profile, const char* code, const std::string& text) {
  const std::vector<profile::NoticeRow> notices = profile.shared.rows<profile::NoticeRow>();
  if (std::ranges::find(notices, code, &profile::NoticeRow::code) != notices.end()) return;
  log::warn("{}", text);
  profile.shared.add<profile::NoticeRow>({{code, 0, text, true, 1}});
}

otf2::TraceSummary assemble(const std::string& directory, const std::string& anchor,
                            profile::Profile& profile) {
  const std::vector<otf2::RegionDefinition> regions = define_regions(profile.shared);
  const otf2::TraceSummary summary = otf2::write_definitions(directory, profile, regions);
  if (summary.clocks == 1) return summary;
  try {
    if (summary.events > kMostEventsToRepair) throw std::runtime_error("it is too long");
    const trace::ClockCorrections corrections = trace::clock_corrections(trace::Archive(anchor));
    if (!corrections.empty()) otf2::write_definitions(directory, profile, regions, corrections);
  } catch (const std::exception& error) {
    warn(profile, "trace-clocks",
         fmt::format("The trace's clocks are aligned at its ends, but not checked against its "
                     "messages: {}.",
                     analysis::plain_text(error.what())));
  }
  return summary;
}

}  // namespace

void finish_trace(const std::string& run_directory, profile::Profile& profile) {
  const std::string anchor = run_directory + "/" + profile::kTraceAnchorName;
  otf2::TraceSummary summary;
  try {
    summary = assemble(run_directory, anchor, profile);
  } catch (const std::exception& error) {
    otf2::remove_trace(run_directory);
    return warn(profile, "trace",
                fmt::format("There is no trace: {}.", analysis::plain_text(error.what())));
  }
  otf2::remove_parts(run_directory, profile);
  if (summary.first_cut_rank) {
    warn(profile, "trace-cut",
         fmt::format("The trace of rank {} ends early: the disk, a quota or a file size limit left "
                     "no room. The profile is whole.",
                     *summary.first_cut_rank));
  } else if (summary.events <= kMostEventsToAnalyse) {
    trace::add_exact_figures(profile, anchor);
  } else {
    log::warn(
        "The trace is long, so these reports have estimates. For its exact figures, run "
        "`waitscope report` on the run directory.");
  }
}

}  // namespace waitscope::cli
