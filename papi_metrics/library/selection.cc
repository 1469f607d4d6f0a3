#include "papi_metrics/library/selection.h"

#include <map>

#include "papi_metrics/library/event_names.h"

namespace waitscope::papi {
namespace {

bool counts(const Library& papi, const EventGroup& group) {
  std::vector<long long> totals(group.codes.size());
  return EventSet(papi, group).update(totals);
}

bool try_to_add(const Library& papi, EventGroup& group, int code) {
  if (!counts(papi, {group.component, {code}})) return false;
  EventGroup wider = group;
  wider.codes.push_back(code);
  if (!counts(papi, wider)) {
    // Other components would take turns by a timer signal, which is the program's.
    wider.is_multiplexed = true;
    if (group.component != 0 || !counts(papi, wider)) return false;
  }
  group = wider;
  return true;
}

}  // namespace

std::optional<int> code_of(const Library& papi, const std::string& event) {
  int code = 0;
  if (event.size() >= PAPI_MAX_STR_LEN ||
      papi.event_name_to_code(with_needed_modes(event).c_str(), &code) != PAPI_OK) {
    return std::nullopt;
  }
  return code;
}

Selection select_events(const Library& papi, const std::vector<std::string>& events) {
  Selection selection;
  std::map<int, std::pair<EventGroup, std::vector<std::string>>> by_component;
  for (const std::string& event : events) {
    const std::optional<int> code = code_of(papi, event);
    const int component = code ? papi.get_event_component(*code) : -1;
    auto& [group, names] = by_component[component];
    group.component = component;
    const bool is_counted = component >= 0 && try_to_add(papi, group, *code);
    (is_counted ? names : selection.missing).push_back(event);
  }
  for (const auto& [component, found] : by_component) {
    const auto& [group, names] = found;
    if (names.empty()) continue;
    selection.groups.push_back(group);
    selection.counting.insert(selection.counting.end(), names.begin(), names.end());
  }
  return selection;
}

}  // namespace waitscope::papi
