#include "reports/export/json_parts.h"

namespace waitscope::exports {
namespace {

using namespace analysis;

void write_region(JsonWriter& json, const Analysis& analysis, Index region) {
  json.field("name", analysis.regions[region].name);
  write_place(json, analysis.code, analysis.regions[region].site);
}

void write_critical_path(JsonWriter& json, const Analysis& analysis) {
  const CriticalPath& path = analysis.trace->critical_path;
  const auto write_share = [&](double time_s, double imbalance_s) {
    json.field("time_s", time_s);
    json.field("share", ratio(time_s, path.length_s));
    json.field("imbalance_s", imbalance_s);
  };
  json.field("length_s", path.length_s);
  write_time(json, analysis, path.time);
  json.key("parts").objects(path.parts, [&](const CriticalPart& part) {
    json.field("name", part.name);
    write_share(part.time_s, part.imbalance_s);
    json.field("is_sampled", part.is_sampled);
    const Index site = part.region != kNone ? part.region : part.before;
    json.object_if(site != kNone, "site", [&] { write_region(json, analysis, site); });
  });
  json.key("regions").objects(path.regions, [&](const CriticalShare& share) {
    write_region(json, analysis, share.index);
    write_share(share.with_nested_s, share.imbalance_s);
    json.field("self_s", share.time_s);
  });
  json.key("ranks").objects(path.ranks, [&](const CriticalShare& share) {
    json.field("rank", share.index);
    write_share(share.time_s, share.imbalance_s);
  });
  json.key("paths").objects(path.paths, [&](const CriticalShare& share) {
    json.key("frames").values(analysis.frames_of(share.index));
    write_share(share.time_s, share.imbalance_s);
  });
  json.key("segments").objects(path.segments, [&](const CriticalSegment& segment) {
    json.field("rank", segment.rank);
    json.field("thread", segment.thread);
    json.field("from_s", segment.from_s);
    json.field("to_s", segment.to_s);
  });
}

}  // namespace

void write_trace(JsonWriter& json, const Analysis& analysis) {
  json.object_if(analysis.trace.has_value(), "trace", [&] {
    const TraceFigures& trace = *analysis.trace;
    json.field("events", trace.events);
    json.field("messages", trace.messages);
    json.field("collectives", trace.collectives);
    json.field("flush_s", trace.flush_s);
    json.field("unpaired_s", trace.unpaired_s);
    json.key("waits").object([&] {
      for (const PatternTotal& pattern : trace.patterns) {
        json.key(pattern.key).object([&] {
          json.field("count", pattern.waits);
          json.field("wait_s", pattern.wait_s);
        });
      }
    });
  });
  json.object_if(analysis.trace.has_value(), "critical_path",
                 [&] { write_critical_path(json, analysis); });
}

}  // namespace waitscope::exports
