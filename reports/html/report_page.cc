#include "reports/html/report_page.h"

#include <set>

#include "reports/export/json.h"
#include "reports/html/document.h"
#include "reports/html/excerpts.h"
#include "reports/html/lane_data.h"
#include "reports/html/packed_numbers.h"
#include "reports/html/trace_data.h"

// page/src/model/detail.ts describes what is written here.
namespace waitscope::html {
namespace {

using analysis::Analysis;
using analysis::Index;
using exports::JsonWriter;

std::int64_t index_or_minus_one(Index index) {
  return index == analysis::kNone ? -1 : std::int64_t{index};
}

void write_paths(JsonWriter& json, const Analysis& analysis, const ShownPaths& shown) {
  PackedNumbers packed;
  for (const ShownPaths::Path& entry : shown.paths) {
    const analysis::Path& path = analysis.paths[entry.original];
    packed.add(index_or_minus_one(entry.parent) + 1);
    packed.add(static_cast<std::uint64_t>(path.time_class));
    for (const Index index :
         {static_cast<Index>(path.kind), path.function, path.region, path.user_region}) {
      packed.add(entry.is_pool ? 0 : index_or_minus_one(index) + 1);
    }
  }
  json.field("paths", packed.text());
  json.field("pooled_up_to_s", shown.pooled_up_to_s);
}

void write_code(JsonWriter& json, const Analysis& analysis, const ShownPaths& shown) {
  std::set<Index> functions;
  for (const auto& path : shown.paths) functions.insert(analysis.paths[path.original].function);
  functions.erase(analysis::kNone);
  json.key("functions").array([&] {
    for (const Index index : functions) {
      const analysis::Function& function = analysis.code.functions[index];
      json.array([&] {
        json.value(index);
        json.value(function.name);
        json.value(index_or_minus_one(function.module));
        json.value(index_or_minus_one(function.file));
        json.value(function.line);
      });
    }
  });
  json.key("files").values(analysis.code.files);
  json.key("modules").array([&] {
    for (const analysis::Module& module : analysis.code.modules) json.value(module.path);
  });
}

void write_sites(JsonWriter& json, const Analysis& analysis) {
  json.key("sites").array([&] {
    for (const analysis::Region& region : analysis.regions) {
      json.array([&] {
        json.value(analysis::type_name(region.type));
        json.value(static_cast<int>(region.kind));
        json.value(region.name);
        json.value(analysis.code.function_name(region.site.function));
        json.value(index_or_minus_one(region.site.file));
        json.value(region.site.line);
      });
    }
  });
}

void write_traffic(JsonWriter& json, const Analysis& analysis) {
  PackedNumbers packed;
  for (const analysis::Traffic& pair : analysis.communication.between_groups) {
    packed.add(pair.from);
    packed.add(pair.to);
    packed.add(pair.count);
    packed.add(pair.bytes);
  }
  json.field("traffic", packed.text());
}

std::string detail_json(const Analysis& analysis, const SourcePolicy& sources) {
  const ShownPaths shown = choose_paths(analysis);
  JsonWriter json;
  json.object([&] {
    write_code(json, analysis, shown);
    write_sites(json, analysis);
    write_paths(json, analysis, shown);
    write_groups(json, analysis, shown);
    write_traffic(json, analysis);
    write_trace(json, analysis);
    write_sources(json, analysis, sources);
    json.key("standstill").values(analysis.standstill.waits);
    json.field("timeline_bin_s", analysis.timeline_bin_s);
  });
  return json.take();
}

}  // namespace

std::string report_page(const Analysis& analysis, const SourcePolicy& sources) {
  return document("report", R"({"job":)" + json_text(analysis, exports::JsonDetail::kBounded) +
                                R"(,"detail":)" + detail_json(analysis, sources) + "}");
}

}  // namespace waitscope::html
