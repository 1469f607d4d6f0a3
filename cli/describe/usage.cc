#include "cli/describe/usage.h"

#include <fmt/format.h>

namespace waitscope::cli {

std::string usage_of(const CommandDescription& command) {
  std::string flags, operands;
  for (const ArgumentDescription& argument : command.arguments) {
    if (!argument.flags.empty()) {
      flags = " [FLAGS]";
    } else {
      operands +=
          argument.is_required ? " " + argument.value_name : " [" + argument.value_name + "]";
    }
  }
  return "waitscope " + command.name + flags + operands;
}

std::string usage_of(const ArgumentDescription& argument) {
  const std::string value = argument.choices.empty()
                                ? argument.value_name
                                : fmt::to_string(fmt::join(argument.choices, "|"));
  return fmt::format("{}{}{}", fmt::join(argument.flags, ", "),
                     argument.flags.empty() || value.empty() ? "" : " ", value);
}

}  // namespace waitscope::cli
