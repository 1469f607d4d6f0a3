#include "reports/export/json_parts.h"

namespace waitscope::exports {
namespace {

using analysis::Analysis;

void write_site(JsonWriter& json, const Analysis& analysis, analysis::Index region) {
  const bool is_known = region != analysis::kNone;
  json.key("site").object([&] {
    json.text_field("name", is_known ? analysis.regions[region].name : "");
    write_place(json, analysis.code, is_known ? analysis.regions[region].site : analysis::Place{});
  });
}

void write_finding(JsonWriter& json, const Analysis& analysis, const analysis::Finding& finding) {
  json.field("kind", finding.kind);
  json.field("title", finding.title);
  json.field("gain_s", finding.gain_s);
  json.field("gain_share", analysis::ratio(finding.gain_s, analysis.run.wall_s));
  json.key("cause").object([&] {
    write_place(json, analysis.code, finding.cause);
    json.key("ranks").values(finding.ranks);
  });
  write_site(json, analysis, finding.site);
  json.field("summary", finding.summary);
  json.field("advice", finding.advice);
  json.key("evidence").values(finding.evidence);
}

}  // namespace

void write_diagnosis(JsonWriter& json, const Analysis& analysis) {
  const analysis::Diagnosis& diagnosis = analysis.diagnosis;
  json.key("findings").objects(diagnosis.findings, [&](const analysis::Finding& finding) {
    write_finding(json, analysis, finding);
  });
  const auto write_share = [&](const analysis::RankShare& part) {
    json.field("rank", part.rank);
    json.field("share", part.share);
  };
  json.key("wait_sites").objects(diagnosis.sites, [&](const analysis::WaitSite& site) {
    write_site(json, analysis, site.region);
    json.field("wait_s", site.wait_s);
    json.key("waiting").objects(site.waiting, write_share);
    json.key("late").objects(site.late, write_share);
  });
  json.key("waits").objects(diagnosis.waits, [&](const analysis::Wait& wait) {
    write_site(json, analysis, wait.region);
    json.field("waiter", wait.waiter);
    json.field("late", wait.late);
    json.field("wait_s", wait.wait_s);
  });
  json.key("diagnosis").object([&] {
    json.field("noise_s", diagnosis.noise_s);
    json.text_field("noise", diagnosis.noise);
    json.field("overhead_s", diagnosis.overhead_s);
  });
}

}  // namespace waitscope::exports
