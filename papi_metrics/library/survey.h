#pragma once

#include <string>
#include <vector>

namespace waitscope::papi {

struct SetSurvey {
  std::string name;
  std::vector<std::string> counting;
  std::vector<std::string> missing;
};

struct Survey {
  std::string version;  // Empty if PAPI cannot be loaded.
  std::string problem;  // Why nothing, or no hardware event, counts, with the remedy; else empty.
  std::vector<SetSurvey> sets;
};

// Loads PAPI and tries the events of every named set. Needs no runtime, and does not throw for a
// missing PAPI.
Survey survey();

}  // namespace waitscope::papi
