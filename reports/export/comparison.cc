#include "reports/export/comparison.h"

#include "reports/export/json_writer.h"

namespace waitscope::exports {
namespace {

using analysis::Digest;

void write_run(JsonWriter& json, const Digest& digest) {
  json.field("label", digest.label);
  json.field("program", digest.run.program);
  json.field("ranks", digest.run.ranks);
  json.field("threads", digest.run.threads);
  json.field("wall_s", digest.run.wall_s);
  json.field("complete", digest.run.complete);
  json.field("score", digest.efficiency.score());
  json.key("time").object([&] {
    json.field("total_s", digest.time.total_s());
    for (const auto& name : analysis::kTimeClasses)
      json.field(name.key, digest.seconds_in(name.time_class));
  });
  json.key("factors").object([&] {
    for (const auto& name : analysis::kFactors)
      json.field(name.key, digest.efficiency.*name.factor);
  });
}

void write_site(JsonWriter& json, const Digest::SiteName& site, const std::string& file,
                std::uint32_t line) {
  json.field("name", site.name);
  json.field("type", site.type);
  json.text_field("function", site.function);
  json.text_field("file", file);
  json.field("line", line == 0 ? std::nullopt : std::optional(line));
}

void write_changes(JsonWriter& json, const char* key, const auto& changes, auto write_identity) {
  json.key(key).objects(changes, [&](const auto& change) {
    write_identity(change);
    json.field("before_s", change.before_s);
    json.field("after_s", change.after_s);
  });
}

}  // namespace

std::string diff_json(const analysis::Diff& diff) {
  JsonWriter json;
  json.object([&] {
    json.key("before").object([&] { write_run(json, diff.before); });
    json.key("after").object([&] { write_run(json, diff.after); });
    json.field("wall_change", diff.wall_change);
    json.field("verdict", diff.verdict);
    json.key("notices").values(diff.notices);
    write_changes(json, "classes", diff.classes, [&](const analysis::NamedChange& change) {
      json.field("name", change.name);
      json.field("key", change.key);
    });
    write_changes(json, "findings", diff.findings, [&](const analysis::NamedChange& change) {
      json.field("title", change.name);
      json.field("kind", change.key);
    });
    write_changes(json, "functions", diff.functions,
                  [&](const analysis::NamedChange& change) { json.field("name", change.name); });
    write_changes(json, "regions", diff.regions, [&](const analysis::SiteChange& change) {
      write_site(json, change.site, change.file, change.line);
      json.field("before_visits", change.before_visits);
      json.field("after_visits", change.after_visits);
    });
    write_changes(json, "paths", diff.paths, [&](const analysis::PathChange& change) {
      json.key("frames").values(change.frames);
    });
  });
  return json.take();
}

std::string scaling_json(const analysis::Scaling& scaling) {
  JsonWriter json;
  json.object([&] {
    json.field("mode", scaling.mode == analysis::ScalingMode::kWeak ? "weak" : "strong");
    json.field("verdict", scaling.verdict);
    json.key("notices").values(scaling.notices);
    json.key("runs").objects(scaling.runs, [&](const analysis::ScaledRun& run) {
      write_run(json, run.digest);
      json.field("speedup", run.speedup);
      json.field("ideal", run.ideal);
      json.field("efficiency", run.efficiency);
      json.field("compute_scaling", run.compute_scaling);
    });
    json.key("limiters").objects(scaling.limiters, [&](const analysis::Limiter& limiter) {
      write_site(json, limiter.site, limiter.file, limiter.line);
      json.field("lost_s", limiter.lost_s);
      json.key("seconds").values(limiter.seconds);
    });
  });
  return json.take();
}

}  // namespace waitscope::exports
