#include "papi_metrics/wanted_events.h"

#include <fmt/core.h>

#include <algorithm>

#include "aggregator/record/counters.h"
#include "papi_metrics/library/event_names.h"
#include "runtime/runtime.h"
#include "support/words.h"

namespace waitscope::papi {
namespace {

std::vector<std::string> events_for(const std::vector<std::string>& words) {
  std::vector<std::string> events;
  for (const std::string& word : words) {
    const NamedSet* set = find_set(word);
    for (const std::string& event : set ? set->events() : std::vector{usual_spelling(word)}) {
      if (std::ranges::find(events, event) == events.end()) events.push_back(event);
    }
  }
  return events;
}

std::string shown(const std::string& event) {
  if (event.size() > 8 || event.find_first_of(":_-") != event.npos) return event;
  std::vector<std::string_view> sets;
  for (const NamedSet& set : named_sets()) sets.push_back(set.name);
  return fmt::format("{} (did you mean the set {}?)", event, nearest_spelling(event, sets));
}

void warn_of_missing(const Library& papi, const std::vector<std::string>& missing) {
  std::string names;
  for (const std::string& event : missing) names += (names.empty() ? "" : ", ") + shown(event);
  const std::string problem = papi.hardware_problem();
  runtime::warning("counters-unavailable",
                   fmt::format("Unavailable, so not counted: {}. {}{}papi_avail and "
                               "papi_native_avail list the events.",
                               names, problem, problem.empty() ? "" : " "));
}

}  // namespace

Selection select_metrics(const Library& papi, const std::vector<std::string>& words) {
  std::vector<std::string> events = events_for(words);
  if (events.size() > record::kMostCounters) {
    runtime::warning("counters-too-many",
                     fmt::format("At most {} events are counted; {} and those after it are not.",
                                 record::kMostCounters, events[record::kMostCounters]));
    events.resize(record::kMostCounters);
  }
  Selection selection = select_events(papi, events);
  if (!selection.missing.empty()) warn_of_missing(papi, selection.missing);
  return selection;
}

}  // namespace waitscope::papi
