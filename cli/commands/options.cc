#include "support/options.h"

#include <unistd.h>

#include <cstdlib>

#include "cli/command.h"

namespace waitscope::cli {
namespace {

int print_options() {
  for (const OptionSpec& spec : option_specs()) {
    const char* value = std::getenv(spec.variable);
    const bool is_set = value != nullptr && *value != '\0';
    fmt::print("{}={}{}\n    {}\n", spec.variable, is_set ? value : spec.fallback,
               is_set
                   ? fmt::format("  (default: {})", spec.fallback.empty() ? "none" : spec.fallback)
                   : "",
               spec.help);
  }
  const std::vector<std::string> problems = parse_options(environ).problems;
  for (const std::string& problem : problems) log::error("{}", problem);
  return problems.empty() ? 0 : 2;
}

const Command kOptions(90, "options", "List every variable, with its value and help",
                       [](Arguments&) -> Action { return print_options; });

}  // namespace
}  // namespace waitscope::cli
