#include "reports/html/document.h"

#include "aggregator/profile/counter_rows.h"
#include "reports/analysis/efficiency.h"
#include "reports/export/json_writer.h"
#include "reports/html/bundle.h"

namespace waitscope::html {
namespace {

// The policy forbids every request, whatever a profile may have slipped into the page.
constexpr std::string_view kHead = R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,"><title>Waitscope</title>
)";

// In JSON a '<' can only be inside a string. Without any, no text can end the script element.
void append_script_safe(std::string& page, std::string_view json) {
  for (std::size_t at = 0; (at = json.find('<')) != std::string_view::npos;) {
    page.append(json.substr(0, at)).append("\\u003c");
    json.remove_prefix(at + 1);
  }
  page.append(json);
}

void write_vocabulary(exports::JsonWriter& json) {
  json.key("classes").objects(analysis::kTimeClasses, [&](const analysis::TimeClassName& name) {
    json.field("key", name.key);
    json.field("label", name.label);
  });
  json.key("derived").objects(profile::kDerivedCounters, [&](const profile::DerivedCounter& name) {
    json.field("key", name.key);
    json.field("label", name.label);
  });
  json.key("factors").objects(analysis::kFactors, [&](const analysis::FactorName& name) {
    json.field("key", name.key);
    json.field("depth", name.depth);
    json.field("label", name.label);
    json.field("meaning", name.meaning);
  });
}

}  // namespace

std::string document(std::string_view kind, std::string_view json) {
  std::string page(kHead);
  page.append("<style>").append(kStyles).append("</style></head><body>\n");
  page.append(
      "<noscript>This page needs JavaScript. report.txt has the same figures.</noscript>\n");
  exports::JsonWriter words;
  words.object([&] { write_vocabulary(words); });
  page.append(R"(<script id="data" type="application/json">{"words":)").append(words.take());
  page.append(",\"").append(kind).append("\":");
  append_script_safe(page, json);
  return page.append("}</script>\n<script>").append(kScript).append("</script></body></html>\n");
}

}  // namespace waitscope::html
