#include "reports/html/trace_data.h"

#include <span>

#include "reports/html/packed_numbers.h"

namespace waitscope::html {
namespace {

using namespace analysis;
using exports::JsonWriter;

// Of each list, which has its largest first.
constexpr std::size_t kMostRows = 1000;

template <typename Row>
std::span<const Row> largest(const std::vector<Row>& rows) {
  return std::span(rows).first(std::min(rows.size(), kMostRows));
}

void write_times(JsonWriter& json, const auto& row) {
  json.field("time_s", row.time_s);
  json.field("imbalance_s", row.imbalance_s);
}

void write_shares(JsonWriter& json, const std::vector<CriticalShare>& shares) {
  json.objects(largest(shares), [&](const CriticalShare& share) {
    json.field("index", share.index);
    write_times(json, share);
  });
}

std::string packed_segments(const std::vector<CriticalSegment>& segments) {
  PackedNumbers packed;
  for (const CriticalSegment& segment : segments) {
    packed.add(segment.rank);
    packed.add(segment.thread);
    packed.add_seconds(segment.from_s);
    packed.add_seconds(segment.to_s - segment.from_s);
  }
  return packed.text();
}

}  // namespace

void write_trace(JsonWriter& json, const Analysis& analysis) {
  json.object_if(analysis.trace.has_value(), "trace", [&] {
    const CriticalPath& path = analysis.trace.value().critical_path;
    json.field("length_s", path.length_s);
    json.key("time").values(path.time.classes);
    json.key("parts").objects(largest(path.parts), [&](const CriticalPart& part) {
      json.field("name", part.name);
      json.field("is_sampled", part.is_sampled);
      if (part.region != kNone) json.field("site", part.region);
      if (part.before != kNone) json.field("before", part.before);
      write_times(json, part);
    });
    write_shares(json.key("sites"), path.regions);
    write_shares(json.key("ranks"), path.ranks);
    json.field("segments", packed_segments(path.segments));
    json.key("patterns").objects(analysis.trace.value().patterns, [&](const PatternTotal& pattern) {
      json.field("label", pattern.label);
      json.field("waits", pattern.waits);
      json.field("wait_s", pattern.wait_s);
    });
  });
}

}  // namespace waitscope::html
