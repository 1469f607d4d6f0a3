#include "reports/export/json.h"

#include "reports/analysis/score_table.h"
#include "reports/export/json_parts.h"

namespace waitscope::exports {
namespace {

using namespace analysis;

constexpr int kJsonFormat = 1;

void write_measured(JsonWriter& json, const Measured& measured) {
  json.key("measured").object([&] {
    json.field("mpi", measured.mpi);
    json.field("openmp", measured.openmp);
    json.field("samples", measured.samples);
    json.field("counters", measured.counters);
    json.field("io", measured.io);
    json.field("threads", measured.threads);
    json.field("heap", measured.heap);
    json.field("mpi_t", measured.mpi_t);
  });
}

void write_run(JsonWriter& json, const Analysis& analysis) {
  const RunFacts& run = analysis.run;
  json.key("run").object([&] {
    json.field("program", run.program);
    json.field("command", run.command);
    json.field("working_directory", run.working_directory);
    json.field("tool_version", run.tool_version);
    json.field("start_unix_s", run.start_unix_ns / 1'000'000'000);
    json.field("ranks", run.ranks);
    json.field("ranks_present", analysis.ranks.size());
    json.field("threads", run.threads);
    json.key("hosts").values(run.hosts);
    json.field("uses_mpi", run.uses_mpi);
    json.field("uses_openmp", run.measured.openmp ? std::optional(run.uses_openmp) : std::nullopt);
    json.field("wall_s", run.wall_s);
    json.field("startup_s", run.startup_s);
    json.field("shutdown_s", run.shutdown_s > 0 ? Figure(run.shutdown_s) : std::nullopt);
    json.field("paused_s", run.paused_s);
    json.field("complete", run.complete);
    json.field("waits_are_exact", analysis.trace.has_value());
    write_measured(json, run.measured);
    json.key("notices").array([&] {
      for (const Notice& notice : run.notices) json.value(notice.text);
    });
    json.key("settings").objects(run.settings, [&](const Setting& setting) {
      json.field("section", setting.section);
      json.field("name", setting.name);
      json.field("value", setting.value);
      json.field("ranks", setting.ranks);
    });
  });
}

void write_account(JsonWriter& json, const Analysis& analysis, const TimeAccount& time,
                   const Efficiency& efficiency) {
  json.field("score", efficiency.score());
  write_time(json, analysis, time);
  json.key("efficiency").object([&] {
    for (const FactorName& name : kFactors) json.field(name.key, efficiency.*name.factor);
  });
}

void write_score_table(JsonWriter& json, const Analysis& analysis) {
  json.key("score_table").objects(score_table(analysis).types, [&](const ScoreRow& row) {
    json.field("type", row.type);
    json.field("visits", row.visits);
    json.field("time_s", row.time_s);
  });
}

void write_communication(JsonWriter& json, const Analysis& analysis, JsonDetail detail) {
  const Communication& communication = analysis.communication;
  const bool is_measured = analysis.run.measured.mpi;
  if (detail == JsonDetail::kWhole) {
    json.objects_if(is_measured && communication.has_all_pairs, "messages",
                    communication.between_ranks, [&](const Traffic& pair) {
                      json.field("from", pair.from);
                      json.field("to", pair.to);
                      json.field("count", pair.count);
                      json.field("bytes", pair.bytes);
                    });
  }
  const auto shown = first_items(communication.communicators, detail);
  json.objects_if(is_measured, "communicators", shown, [&](const Communicator& each) {
    json.field("name", each.name);
    json.text_field("created_by", each.created_by);
    json.field("size", each.size);
    json.field("is_inter", each.is_inter);
    json.field("collectives", each.collectives);
    json.field("collective_bytes_sent", each.collective_bytes_sent);
    json.field("collective_bytes_received", each.collective_bytes_received);
    json.field("messages", each.messages);
    json.field("bytes", each.bytes);
  });
}

}  // namespace

void write_time(JsonWriter& json, const Analysis& analysis, const TimeAccount& time) {
  json.key("time").object([&] {
    json.field("total_s", time.total_s());
    for (const auto& [time_class, key, label] : kTimeClasses) {
      const bool is_measured = is_known(time_class, analysis.time, analysis.run.measured);
      json.field(key, is_measured ? Figure(time[time_class]) : std::nullopt);
    }
  });
}

void write_place(JsonWriter& json, const Code& code, const Place& place) {
  json.text_field("function", code.function_name(place.function));
  json.text_field("file", code.file_name(place.file));
  json.field("line", place.line > 0 ? std::optional(place.line) : std::nullopt);
}

void write_spread(JsonWriter& json, std::string_view key, const Spread& spread) {
  json.key(key).object([&] {
    json.field("least_s", spread.least);
    json.field("mean_s", spread.mean);
    json.field("most_s", spread.most);
    json.field("most_rank", spread.most_rank);
  });
}

std::string json_text(const Analysis& analysis, JsonDetail detail) {
  JsonWriter json;
  json.object([&] {
    json.field("format", kJsonFormat);
    write_run(json, analysis);
    write_account(json, analysis, analysis.time, analysis.efficiency);
    json.field("verdict", analysis.verdict);
    write_diagnosis(json, analysis);
    if (detail == JsonDetail::kWhole) write_trace(json, analysis);
    json.key("user_regions").objects(analysis.user_regions, [&](const UserRegion& region) {
      json.field("name", region.name);
      write_account(json, analysis, region.time, region.efficiency);
    });
    write_regions(json, analysis);
    write_score_table(json, analysis);
    write_hotspots(json, analysis, detail);
    write_communication(json, analysis, detail);
    write_resources(json, analysis, detail);
    if (detail == JsonDetail::kBounded) return;
    write_paths(json, analysis);
    write_ranks(json, analysis);
  });
  return json.take() + '\n';
}

}  // namespace waitscope::exports
