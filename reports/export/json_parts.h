#pragma once

#include <algorithm>
#include <span>

#include "reports/export/json.h"
#include "reports/export/json_writer.h"

// Each of these writes fields into the open object.
namespace waitscope::exports {

void write_regions(JsonWriter& json, const analysis::Analysis& analysis);
void write_paths(JsonWriter& json, const analysis::Analysis& analysis);
void write_hotspots(JsonWriter& json, const analysis::Analysis& analysis, JsonDetail detail);
void write_resources(JsonWriter& json, const analysis::Analysis& analysis, JsonDetail detail);
void write_diagnosis(JsonWriter& json, const analysis::Analysis& analysis);
void write_trace(JsonWriter& json, const analysis::Analysis& analysis);
void write_ranks(JsonWriter& json, const analysis::Analysis& analysis);

// "time", by the job's knowledge of each class.
void write_time(JsonWriter& json, const analysis::Analysis& analysis,
                const analysis::TimeAccount& time);
// "function", "file" and "line".
void write_place(JsonWriter& json, const analysis::Code& code, const analysis::Place& place);
void write_spread(JsonWriter& json, std::string_view key, const analysis::Spread& spread);
// An object of the values by name, or null if there are none.
void write_values(JsonWriter& json, std::string_view key,
                  const std::vector<analysis::NamedValue>& values);

// "counters", from counts in the order of Analysis::counters.
void write_counts(JsonWriter& json, const analysis::Analysis& analysis,
                  const std::vector<double>& counts);

// As much of a list, which has its most important items first, as `detail` allows.
template <typename Item>
std::span<const Item> first_items(const std::vector<Item>& items, JsonDetail detail) {
  constexpr std::size_t kMostBoundedItems = 500;
  return {items.data(),
          detail == JsonDetail::kWhole ? items.size() : std::min(items.size(), kMostBoundedItems)};
}

}  // namespace waitscope::exports
