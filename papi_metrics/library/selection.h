#pragma once

#include <optional>
#include <string>
#include <vector>

#include "papi_metrics/library/event_set.h"

namespace waitscope::papi {

// Which of the wanted events count here, and how.
struct Selection {
  std::vector<EventGroup> groups;
  std::vector<std::string> counting;  // In the order of the groups' codes.
  std::vector<std::string> missing;
};

// Tries each event, since PAPI lists some that cannot be added. Events that do not fit the
// hardware's counters together take turns on them.
Selection select_events(const Library& papi, const std::vector<std::string>& events);

std::optional<int> code_of(const Library& papi, const std::string& event);

}  // namespace waitscope::papi
