#include "reports/export/json_parts.h"

namespace waitscope::exports {
namespace {

using namespace analysis;

constexpr std::size_t kHotspotsOfThread = 10;

void write_timeline(JsonWriter& json, const Lane& lane) {
  json.object_if(!lane.timeline.empty(), "timeline", [&] {
    for (std::size_t activity = 0; activity < kActivityKeys.size(); ++activity) {
      json.key(kActivityKeys[activity]).array([&] {
        for (const TimelineBin& bin : lane.timeline) json.value(bin[activity]);
      });
    }
  });
}

void write_lane(JsonWriter& json, const Analysis& analysis, const RankGroup& group,
                const Lane& lane) {
  constexpr std::array kRoles = {"primary", "openmp", "program"};
  json.field("rank", group.ranks.front());
  json.field("ranks", group.ranks.size());
  json.field("thread", lane.thread);
  json.field("last_thread", lane.last_thread);
  json.field("role", kRoles[static_cast<std::size_t>(lane.role)]);
  json.field("cpu_s", lane.cpu_s);
  write_time(json, analysis, lane.time);
  std::vector<Call> functions = hottest_functions(analysis, lane);
  functions.resize(std::min(functions.size(), kHotspotsOfThread));
  json.objects_if(analysis.run.measured.samples, "hotspots", functions, [&](const Call& row) {
    json.field("function", analysis.code.function_name(row.function));
    json.field("self_s", row.time_s);
  });
  write_counts(json, analysis, lane.counters);
  write_timeline(json, lane);
}

}  // namespace

void write_ranks(JsonWriter& json, const Analysis& analysis) {
  json.key("ranks").objects(analysis.ranks, [&](const Rank& rank) {
    json.field("rank", rank.rank);
    json.field("host", analysis.run.hosts[rank.host]);
    json.field("threads", rank.threads);
    json.field("finished", rank.finished);
    json.field("wall_s", rank.wall_s);
    json.field("finalize_wait_s", rank.finalize_wait_s);
    json.field("peak_resident_bytes", rank.peak_resident_bytes);
    json.field("tool_bytes", rank.tool_bytes);
    json.field("group", analysis.groups[rank.group].ranks.front());
    write_time(json, analysis, rank.time);
  });
  json.field("timeline_bin_s", analysis.timeline_bin_s);
  json.key("threads").array([&] {
    for (const RankGroup& group : analysis.groups) {
      for (const Lane& lane : group.lanes)
        json.object([&] { write_lane(json, analysis, group, lane); });
    }
  });
}

}  // namespace waitscope::exports
