#include "reports/html/lane_data.h"

#include <algorithm>
#include <numeric>
#include <set>

#include "reports/html/packed_numbers.h"

namespace waitscope::html {
namespace {

using analysis::Index;
using analysis::Lane;

std::string packed_paths(const Lane& lane, const ShownPaths& shown) {
  std::vector<analysis::PathCell> cells = lane.paths;
  for (auto& cell : cells) cell.path = shown.position[cell.path];
  std::sort(cells.begin(), cells.end(), [](auto& a, auto& b) { return a.path < b.path; });

  PackedNumbers packed;
  Index previous = 0;
  for (auto next = cells.begin(); next != cells.end();) {
    analysis::PathCell sum = *next;
    // Only a pool has several cells, and only its time has a meaning.
    for (++next; next != cells.end() && next->path == sum.path; ++next) {
      sum.self_s += next->self_s;
      sum.wait_s += next->wait_s;
    }
    packed.add(sum.path - previous);
    packed.add_seconds(sum.self_s);
    packed.add_seconds(sum.wait_s);
    packed.add(sum.visits);
    packed.add(sum.bytes_sent);
    packed.add(sum.bytes_received);
    previous = sum.path;
  }
  return packed.text();
}

std::string packed_lines(const Lane& lane, const ShownPaths& shown) {
  PackedNumbers packed;
  for (const auto& cell : lane.lines) {
    const Index path = shown.position[cell.path];
    if (cell.file == analysis::kNone || cell.line == 0 || shown.paths[path].is_pool) continue;
    packed.add(path);
    packed.add(cell.file);
    packed.add(cell.line);
    packed.add_seconds(cell.self_s);
  }
  return packed.text();
}

// Each activity is in percent of the lane's fullest bin.
void write_timeline(exports::JsonWriter& json, const Lane& lane) {
  double fullest = 0;
  for (const auto& bin : lane.timeline) {
    fullest = std::max(fullest, std::accumulate(bin.begin(), bin.end(), 0.0));
  }
  PackedNumbers packed;
  for (const auto& bin : lane.timeline) {
    for (const float part : bin) packed.add_rounded(100 * analysis::ratio(part, fullest));
  }
  json.field("fullest_bin_s", fullest);
  json.field("timeline", packed.text());
}

void write_lane(exports::JsonWriter& json, const Lane& lane, const ShownPaths& shown) {
  json.field("thread", lane.thread);
  json.field("last_thread", lane.last_thread);
  json.field("role", static_cast<int>(lane.role));
  json.key("time").values(lane.time.classes);
  PackedNumbers user_time;
  for (const auto& account : lane.user_regions) {
    for (const double part : account.classes) user_time.add_seconds(part);
  }
  json.field("user_time", user_time.text());
  json.field("paths", packed_paths(lane, shown));
  json.field("lines", packed_lines(lane, shown));
  write_timeline(json, lane);
  json.key("counters").values(lane.counters);
}

void write_runs(exports::JsonWriter& json, const std::vector<std::uint32_t>& ranks) {
  json.array([&] {
    for (std::size_t first = 0, last = 0; first < ranks.size(); first = ++last) {
      while (last + 1 < ranks.size() && ranks[last + 1] == ranks[last] + 1) ++last;
      json.values(std::array{ranks[first], ranks[last]});
    }
  });
}

}  // namespace

void write_groups(exports::JsonWriter& json, const analysis::Analysis& analysis,
                  const ShownPaths& shown) {
  std::vector<std::set<Index>> hosts(analysis.groups.size());
  std::vector<std::uint64_t> peaks(analysis.groups.size());
  for (const auto& rank : analysis.ranks) {
    hosts[rank.group].insert(rank.host);
    peaks[rank.group] = std::max(peaks[rank.group], rank.peak_resident_bytes);
  }
  json.key("groups").objects(analysis.groups, [&](const analysis::RankGroup& group) {
    const auto index = &group - analysis.groups.data();
    write_runs(json.key("runs"), group.ranks);
    json.field("is_outlier", group.is_outlier);
    json.key("hosts").values(hosts[index]);
    json.field("peak_resident_bytes", peaks[index]);
    json.key("lanes").objects(group.lanes,
                              [&](const Lane& lane) { write_lane(json, lane, shown); });
  });
}

}  // namespace waitscope::html
