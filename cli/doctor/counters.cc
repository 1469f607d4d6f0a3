#include <fmt/format.h>

#include "cli/doctor/checks.h"
#include "papi_metrics/library/survey.h"

namespace waitscope::cli {

void check_counters(Checks& checks) {
  const papi::Survey survey = papi::survey();
  if (survey.version.empty()) {
    checks.push_back({"Counters", "PAPI cannot be loaded", survey.problem});
    return;
  }
  std::vector<std::string> counting, not_counting;
  for (const papi::SetSurvey& set : survey.sets) {
    if (set.counting.empty()) {
      not_counting.push_back(set.name);
    } else {
      counting.push_back(set.missing.empty() ? set.name
                                             : fmt::format("{} (without {})", set.name,
                                                           fmt::join(set.missing, ", ")));
    }
  }
  Check check{"Counters", "PAPI " + survey.version, survey.problem};
  if (!counting.empty()) check.state += fmt::format("; counting: {}", fmt::join(counting, ", "));
  if (!not_counting.empty()) {
    check.state += fmt::format("; not counting: {}", fmt::join(not_counting, ", "));
    if (check.remedy.empty()) {
      check.remedy = "Give WAITSCOPE_METRICS the names of events that papi_native_avail lists.";
    }
  }
  checks.push_back(check);
}

}  // namespace waitscope::cli
