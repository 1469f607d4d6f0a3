#include "papi_metrics/library/survey.h"

#include <stdexcept>

#include "papi_metrics/library/event_names.h"
#include "papi_metrics/library/selection.h"

namespace waitscope::papi {

Survey survey() {
  Survey found;
  for (const NamedSet& set : named_sets()) {
    found.sets.push_back({.name = std::string(set.name), .missing = set.events()});
  }
  try {
    const Library papi;
    found.version = papi.version;
    found.problem = papi.hardware_problem();
    for (SetSurvey& set : found.sets) {
      const Selection selection = select_events(papi, set.missing);
      set.counting = selection.counting;
      set.missing = selection.missing;
    }
  } catch (const std::runtime_error& error) {
    found.problem = error.what();
  }
  return found;
}

}  // namespace waitscope::papi
