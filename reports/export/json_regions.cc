#include <algorithm>
#include <cmath>

#include "aggregator/profile/mpi_rows.h"
#include "aggregator/profile/openmp_rows.h"
#include "reports/export/json_parts.h"

namespace waitscope::exports {
namespace {

using namespace analysis;
namespace openmp = profile::openmp;

// A metric "hold time" in nanoseconds is "hold_time_s".
void write_detail(JsonWriter& json, std::span<const Detail> values) {
  const Detail& first = values.front();
  std::string key = first.metric;
  std::ranges::replace(key, ' ', '_');
  if (first.metric == profile::kMessageSizes) {
    json.key(key).objects(values, [&](const Detail& bucket) {
      json.field("least_bytes", std::floor(std::exp2(bucket.index - 1.0)));
      json.field("count", bucket.value);
    });
  } else if (first.metric == openmp::kTaskSizes) {
    json.key(key).objects(values, [&](const Detail& bucket) {
      json.field("least_s", std::exp2(bucket.index) * 1e-9);
      json.field("count", bucket.value);
    });
  } else if (first.metric == openmp::kSchedule) {
    const Detail& usual = *std::ranges::max_element(values, {}, &Detail::value);
    json.field(key, openmp::kScheduleNames[std::min<std::size_t>(
                        usual.index, openmp::kScheduleNames.size() - 1)]);
  } else if (first.unit == profile::Unit::kNanoseconds) {
    json.field(key + "_s", seconds(first.value));
  } else {
    json.field(key, first.value);
  }
}

void write_details(JsonWriter& json, const std::vector<Detail>& details) {
  for (auto begin = details.begin(); begin != details.end();) {
    const auto end = std::find_if(begin, details.end(),
                                  [&](const Detail& each) { return each.metric != begin->metric; });
    write_detail(json, {begin, end});
    begin = end;
  }
}

void write_threads(JsonWriter& json, const Analysis& analysis, const Region& region) {
  json.key("threads").array([&] {
    for (std::size_t thread = 0; thread < region.threads.size(); ++thread) {
      const ThreadShare& share = region.threads[thread];
      if (share.visits == 0 && share.time_s == 0) continue;
      json.object([&] {
        json.field("thread", thread);
        json.field("visits", share.visits);
        json.field("time_s", share.time_s);
        json.field("nested_wait_s", share.nested_wait_s);
        if (!share.counters.empty()) write_counts(json, analysis, share.counters);
      });
    }
  });
}

}  // namespace

void write_values(JsonWriter& json, std::string_view key, const std::vector<NamedValue>& values) {
  if (values.empty()) return json.field(key, std::nullopt);
  json.key(key).object([&] {
    for (const NamedValue& each : values) json.field(each.name, each.value);
  });
}

void write_regions(JsonWriter& json, const Analysis& analysis) {
  json.key("regions").objects(analysis.regions_by_time(), [&](Index id) {
    const Region& region = analysis.regions[id];
    json.field("id", id);
    json.field("type", type_name(region.type));
    json.field("name", region.name);
    write_place(json, analysis.code, region.site);
    json.field("visits", region.visits);
    json.field("time_s", region.time_s);
    json.field("self_s", region.self_s);
    json.field("wait_s", region.wait_s);
    json.field("nested_wait_s", region.nested_wait_s);
    json.field("shortest_visit_s", region.shortest_visit_s);
    json.field("longest_visit_s", region.longest_visit_s);
    json.field("bytes_sent", region.bytes_sent);
    json.field("bytes_received", region.bytes_received);
    json.field("ranks", region.ranks);
    write_spread(json, "time_by_rank", region.time_by_rank);
    write_spread(json, "wait_by_rank", region.wait_by_rank);
    write_values(json, "counters", region.counters);
    write_values(json, "derived", region.derived);
    write_details(json, region.details);
    if (region.type == RegionType::kOmp) json.field("overhead_s", region.overhead_s);
    if (!region.threads.empty()) write_threads(json, analysis, region);
  });
}

void write_paths(JsonWriter& json, const Analysis& analysis) {
  std::vector<Index> shown;
  for (Index i = 1; i < analysis.paths.size(); ++i) {
    if (analysis.paths[i].time_s > 0 || analysis.paths[i].visits > 0) shown.push_back(i);
  }
  json.key("paths").objects(shown, [&](Index id) {
    const Path& path = analysis.paths[id];
    const bool is_exact = path.region != kNone;
    json.key("frames").values(analysis.frames_of(id));
    json.field("visits", is_exact ? std::optional(path.visits) : std::nullopt);
    json.field("time_s", path.time_s);
    json.field("self_s", path.self_s);
    json.field("wait_s", path.wait_s);
    json.field("id", id);
    json.field("parent", path.parent != 0 ? std::optional(path.parent) : std::nullopt);
    json.field("region", is_exact ? std::optional(path.region) : std::nullopt);
  });
}

}  // namespace waitscope::exports
