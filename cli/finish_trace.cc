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

}  // namespace

void finish_trace(const std::string& run_directory, profile::Profile& profile) {
  otf2::TraceSummary summary;
  try {
    summary = otf2::write_definitions(run_directory, profile, define_regions(profile.shared));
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
  }
}

}  // namespace waitscope::cli
