#include <fmt/core.h>

#include "reports/export/formats.h"

namespace waitscope::exports {
namespace {

using namespace analysis;

bool looks_like_formula(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \"");
  return first != text.npos && std::string_view("=+-@").find(text[first]) != text.npos;
}

std::string cell(std::string_view text) {
  if (text.find_first_not_of(' ') == text.npos) return "";
  std::string quoted = "\"";
  for (std::size_t i = 0; i < text.size(); ++i) {
    // In many languages a spreadsheet begins a new cell at a semicolon, whatever the quotes say.
    if ((i == 0 || text[i - 1] == ';') && looks_like_formula(text.substr(i))) quoted += '\'';
    quoted.append(text[i] == '"' ? 2 : 1, text[i]);
  }
  return quoted + '"';
}

std::string place_cells(const Code& code, const Place& place) {
  return fmt::format("{},{},{}", cell(code.function_name(place.function)),
                     cell(code.file_name(place.file)),
                     place.line > 0 ? std::to_string(place.line) : "");
}

std::string counter_cells(const Analysis& analysis, const std::vector<NamedValue>& counted) {
  std::string cells;
  auto next = counted.begin();
  for (const NamedValue& event : analysis.counters) {
    cells += ',';
    if (next != counted.end() && next->name == event.name)
      cells += fmt::format("{:.0f}", (next++)->value);
  }
  return cells;
}

}  // namespace

std::string csv(const Analysis& analysis) {
  std::string text =
      "type,name,function,file,line,visits,time_s,self_s,wait_s,bytes_sent,bytes_received,"
      "rank_least_s,rank_mean_s,rank_most_s";
  for (const NamedValue& event : analysis.counters) text += "," + cell(event.name);
  text += '\n';
  for (const Index id : analysis.regions_by_time()) {
    const Region& region = analysis.regions[id];
    text += fmt::format("{},{},{},{},{:.9f},{:.9f},{:.9f},{},{},{:.9f},{:.9f},{:.9f}{}\n",
                        type_name(region.type), cell(region.name),
                        place_cells(analysis.code, region.site), region.visits, region.time_s,
                        region.self_s, region.wait_s, region.bytes_sent, region.bytes_received,
                        region.time_by_rank.least, region.time_by_rank.mean,
                        region.time_by_rank.most, counter_cells(analysis, region.counters));
  }
  for (const Hotspot& hotspot : analysis.hotspots.functions) {
    const Function& function = analysis.code.functions[hotspot.function];
    text +=
        fmt::format("SAMPLED,{},{},,{:.9f},{:.9f},,,,,,{}\n", cell(function.name),
                    place_cells(analysis.code, {hotspot.function, function.file, function.line}),
                    hotspot.total_s, hotspot.self_s, counter_cells(analysis, {}));
  }
  return text;
}

}  // namespace waitscope::exports
