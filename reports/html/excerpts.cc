#include "reports/html/excerpts.h"

#include <algorithm>
#include <map>
#include <set>

#include "reports/html/source_file.h"

namespace waitscope::html {
namespace {

using analysis::Analysis;
using analysis::Index;
using analysis::kNone;
using analysis::LineTime;

constexpr std::size_t kMostOfAKind = 40;
constexpr double kLeastShare = 0.002;
constexpr std::uint64_t kContextLines = 4;
constexpr std::size_t kLongestLine = 200;

struct Wanted {
  std::set<std::uint64_t> lines;
  std::set<Index> modules;
};
using WantedFiles = std::map<Index, Wanted>;

void want(WantedFiles& files, const Analysis& analysis, const analysis::Place& place) {
  if (place.file == kNone || place.line == 0) return;
  Wanted& wanted = files[place.file];
  const std::uint64_t first = place.line > kContextLines ? place.line - kContextLines : 1;
  for (auto line = first; line <= place.line + kContextLines; ++line) wanted.lines.insert(line);
  if (place.function != kNone)
    wanted.modules.insert(analysis.code.functions[place.function].module);
}

void want_largest(WantedFiles& files, const Analysis& analysis, std::vector<LineTime> lines) {
  std::erase_if(lines, [&](const LineTime& line) {
    return line.place.line == 0 || line.self_s <= kLeastShare * analysis.time.total_s();
  });
  std::ranges::sort(lines, std::greater(), &LineTime::self_s);
  lines.resize(std::min(lines.size(), kMostOfAKind));
  for (const LineTime& line : lines) want(files, analysis, line.place);
}

WantedFiles choose_lines(const Analysis& analysis) {
  std::vector<LineTime> sites;
  for (const analysis::Region& region : analysis.regions) {
    if (!region.is_startup()) sites.push_back({region.site, region.cost_s()});
  }
  WantedFiles files;
  want_largest(files, analysis, std::move(sites));
  want_largest(files, analysis, analysis.hotspots.lines);
  for (const analysis::Finding& finding : analysis.diagnosis.findings) {
    want(files, analysis, finding.cause);
    if (finding.site != kNone) want(files, analysis, analysis.regions[finding.site].site);
  }
  return files;
}

// A module that was rebuilt after the run, or is gone, leaves only the run's start to go by.
std::uint64_t built_unix_ns(const Analysis& analysis, const Wanted& wanted) {
  std::uint64_t earliest = analysis.run.start_unix_ns;
  for (const Index module : wanted.modules) {
    if (module == kNone) continue;
    const std::uint64_t built = modified_unix_ns(analysis.code.modules[module].path);
    if (built != 0) earliest = std::min(earliest, built);
  }
  return earliest;
}

// Bytes that are not UTF-8 pass through, and the browser shows a replacement character for each.
void write_lines(exports::JsonWriter& json, std::string_view text, const Wanted& wanted) {
  if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
  for (std::uint64_t number = 1; !text.empty() && number <= *wanted.lines.rbegin(); ++number) {
    std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(text.size(), line.size() + 1));
    if (!wanted.lines.contains(number)) continue;
    if (line.ends_with('\r')) line.remove_suffix(1);
    json.array([&] {
      json.value(number);
      json.value(std::string(line.substr(0, kLongestLine)) +
                 (line.size() > kLongestLine ? "…" : ""));
    });
  }
}

}  // namespace

void write_sources(exports::JsonWriter& json, const Analysis& analysis,
                   const SourcePolicy& policy) {
  if (!policy.embed) return json.field("sources", std::nullopt);
  constexpr const char* kStatusNames[] = {"read", "missing", "changed", "not_source"};
  json.key("sources").objects(choose_lines(analysis), [&](const WantedFiles::value_type& entry) {
    const std::string& path = analysis.code.file_name(entry.first);
    const SourceFile source =
        read_source(path, policy.search_path, built_unix_ns(analysis, entry.second));
    json.field("file", path);
    json.field("status", kStatusNames[static_cast<int>(source.status)]);
    json.key("lines").array([&] { write_lines(json, source.text, entry.second); });
  });
}

}  // namespace waitscope::html
