#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace waitscope::papi {

struct NamedSet {
  std::string_view name;
  std::string_view members;  // Separated by spaces.

  std::vector<std::string> events() const;
};

std::span<const NamedSet> named_sets();
const NamedSet* find_set(std::string_view word);

// One spelling for an event in any letter case, as in PAPI_TOT_INS and perf::PAGE-FAULTS.
std::string usual_spelling(std::string_view event);

// What to ask PAPI for. The scheduler's events happen in the kernel, so they would otherwise read
// 0.
std::string with_needed_modes(const std::string& event);

}  // namespace waitscope::papi
