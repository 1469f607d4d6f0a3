#include "mpit_plugin/mpi_t/selection.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "runtime/runtime.h"
#include "support/words.h"

namespace waitscope::mpi_t {

Selection::Selection(const std::vector<std::string>& words) {
  constexpr std::array kOn = {"auto", "on", "1", "true", "yes"};
  constexpr std::array kOff = {"off", "none", "0", "false", "no"};
  for (const std::string& word : words) {
    const std::string lower = lower_case(word);
    if (std::ranges::count(kOn, lower) > 0) {
      has_auto_ = true;
    } else if (std::ranges::count(kOff, lower) == 0) {
      asked_.push_back(lower);
    }
  }
}

bool Selection::offer(const std::string& name) {
  if (asked_.empty()) return false;
  offered_.push_back(name);
  return std::ranges::count(asked_, lower_case(name)) > 0;
}

void Selection::warn_of_unknown_names() const {
  const std::vector<std::string_view> names(offered_.begin(), offered_.end());
  for (const std::string& word : asked_) {
    if (std::ranges::count(names, word, lower_case) > 0) continue;
    runtime::warning(
        "mpi_t name: " + word,
        fmt::format("WAITSCOPE_MPIT names \"{}\", which this MPI does not have{}.", word,
                    names.empty()
                        ? ""
                        : fmt::format("; the nearest is \"{}\"", nearest_spelling(word, names))));
  }
}

}  // namespace waitscope::mpi_t
