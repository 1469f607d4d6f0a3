#include <fmt/core.h>

#include "reports/analysis/ordering.h"
#include "reports/text/sections.h"

namespace waitscope::text {
namespace {

using namespace analysis;

constexpr double kLeastShare = 0.002;
constexpr std::size_t kMostRanksNamed = 6;

std::string part_text(const Analysis& analysis, const CriticalPart& part) {
  if (part.region != kNone) return region_text(analysis, analysis.regions[part.region]);
  if (part.before != kNone)
    return "compute before " + region_text(analysis, analysis.regions[part.before]);
  return clipped(part.name, kNameWidth);
}

std::string makeup_text(const Analysis& analysis, const CriticalPath& path) {
  std::string classes;
  for (const auto& [time_class, key, label] : kTimeClasses) {
    const double share = ratio(path.time[time_class], path.length_s);
    if (share < kLeastShare) continue;
    classes += fmt::format("{}{} {}", classes.empty() ? "" : ", ", label, percent_text(share));
  }
  std::string ranks;
  for (std::size_t i = 0; analysis.run.ranks > 1 && i < path.ranks.size() && i < kMostRanksNamed;
       ++i) {
    ranks += fmt::format("{} rank {} for {}", i == 0 ? " It runs on" : ",", path.ranks[i].index,
                         percent_text(ratio(path.ranks[i].time_s, path.length_s)));
  }
  if (path.ranks.size() > kMostRanksNamed) {
    ranks += fmt::format(", and {} more", path.ranks.size() - kMostRanksNamed);
  }
  return fmt::format("This chain of work sets the run's length, {}: {}.{}{}",
                     duration_text(path.length_s), classes, ranks, ranks.empty() ? "" : ".");
}

std::string part_section(const Analysis& analysis, const CriticalPath& path) {
  if (path.parts.empty()) return "";
  Table table({"time[s]", "share", "imbalance[s]", "<what"});
  std::size_t shown = 0;
  bool has_samples = false;
  for (const CriticalPart& part : path.parts) {
    const double share = ratio(part.time_s, path.length_s);
    if (shown == kMostRows || share < kLeastShare) break;
    table.add({(part.is_sampled ? "~" : "") + seconds_text(part.time_s), percent_text(share),
               seconds_text(part.imbalance_s), part_text(analysis, part)});
    has_samples |= part.is_sampled;
    ++shown;
  }
  return heading("The critical path") + wrapped("  ", makeup_text(analysis, path)) + "\n" +
         table.text() + rest_note(shown, path.parts.size()) + "\n" +
         wrapped("  ",
                 fmt::format("Times are wall time. Imbalance is the part above the mean of all "
                             "threads, which sharing that work evenly would save.{}",
                             has_samples ? " With ~, samples have divided an exact time among "
                                           "functions."
                                         : ""));
}

std::string region_section(const Analysis& analysis, const CriticalPath& path) {
  std::vector<CriticalShare> shares = path.regions;
  std::erase_if(shares, [&](const CriticalShare& share) {
    return share.index == 0 || share.with_nested_s < kLeastShare * path.length_s;
  });
  sort_largest_first(shares, &CriticalShare::with_nested_s);
  const Table table({"time[s]", "share", "self[s]", "imbalance[s]", "<region"});
  return table_section("Regions on the critical path", table, shares,
                       [&](const CriticalShare& share) {
                         return Cells{seconds_text(share.with_nested_s),
                                      percent_text(ratio(share.with_nested_s, path.length_s)),
                                      seconds_text(share.time_s), seconds_text(share.imbalance_s),
                                      region_text(analysis, analysis.regions[share.index])};
                       });
}

std::string pattern_section(std::vector<PatternTotal> patterns) {
  std::erase_if(patterns, [](const PatternTotal& pattern) { return pattern.waits == 0; });
  if (patterns.empty()) return "";
  sort_largest_first(patterns, &PatternTotal::wait_s);
  return table_section(
             "Exact waits, by what was waited for", Table({"time[s]", "waits", "<kind"}), patterns,
             [](const PatternTotal& pattern) {
               return Cells{seconds_text(pattern.wait_s), count_text(pattern.waits), pattern.label};
             }) +
         "\n" +
         wrapped("  ",
                 "Each lasts until its cause. The account also counts workers that idle meanwhile, "
                 "and the time that a thread takes to pick up a lock or a task.");
}

}  // namespace

std::string trace_sections(const Analysis& analysis) {
  if (!analysis.trace) return "";
  const CriticalPath& path = analysis.trace->critical_path;
  return part_section(analysis, path) + region_section(analysis, path) +
         pattern_section(analysis.trace->patterns);
}

}  // namespace waitscope::text
