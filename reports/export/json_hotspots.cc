#include "reports/analysis/hotspot_rows.h"
#include "reports/export/json_parts.h"

namespace waitscope::exports {
namespace {

using namespace analysis;

void write_module(JsonWriter& json, const Code& code, Index module) {
  json.text_field("module", module == kNone ? "" : code.modules[module].path);
}

void write_calls(JsonWriter& json, const Code& code, std::string_view key,
                 const std::vector<Call>& calls) {
  json.key(key).objects(calls, [&](const Call& call) {
    json.field("function", code.function_name(call.function));
    json.field("time_s", call.time_s);
  });
}

}  // namespace

void write_hotspots(JsonWriter& json, const Analysis& analysis, JsonDetail detail) {
  const Hotspots& hotspots = analysis.hotspots;
  const Code& code = analysis.code;
  const bool is_measured = analysis.run.measured.samples;
  json.object_if(is_measured, "sampling", [&] {
    json.field("samples", hotspots.samples);
    json.field("cut_samples", hotspots.cut_samples);
    json.field("cut_share", ratio(hotspots.cut_samples, hotspots.samples));
    json.field("compute_s", hotspots.compute_s);
    json.field("off_processor_s", hotspots.off_processor_s);
    json.field("unplaced_s", hotspots.unplaced_s);
  });
  const std::vector<Hotspot> rows = hotspot_rows(hotspots);
  json.objects_if(is_measured, "hotspots", first_items(rows, detail), [&](const Hotspot& row) {
    const Function function = row.function == kNone ? Function{kOffProcessorName, kOffProcessorName}
                                                    : code.functions[row.function];
    json.field("function", function.name);
    json.field("self_s", row.self_s);
    json.field("total_s", row.total_s);
    json.field("full_name", function.full_name);
    json.text_field("file", code.file_name(function.file));
    json.field("line", function.line > 0 ? std::optional(function.line) : std::nullopt);
    write_module(json, code, function.module);
    if (detail == JsonDetail::kBounded) return;
    if (row.function != kNone) write_spread(json, "self_by_rank", row.self_by_rank);
    write_calls(json, code, "callers", row.callers);
    write_calls(json, code, "callees", row.callees);
  });
  json.objects_if(is_measured, "modules", hotspots.modules, [&](const ModuleTime& row) {
    write_module(json, code, row.module);
    json.field("self_s", row.self_s);
  });
  json.objects_if(is_measured, "lines", first_items(hotspots.lines, detail),
                  [&](const LineTime& row) {
                    write_place(json, code, row.place);
                    json.field("self_s", row.self_s);
                  });
}

}  // namespace waitscope::exports
