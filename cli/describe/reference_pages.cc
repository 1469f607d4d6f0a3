#include <fmt/core.h>

#include <algorithm>

#include "cli/describe/forms.h"
#include "cli/describe/usage.h"
#include "support/options.h"

namespace waitscope::cli {
namespace {

constexpr const char* kFooter = "\n`tools/update_manual` generates this page.\n";

std::string cell(std::string_view text) {
  std::string escaped;
  for (const char letter : text) escaped += letter == '|' ? "\\|" : std::string(1, letter);
  return escaped;
}

bool sets_variable(const ArgumentDescription& argument) {
  return std::ranges::count(option_specs(), argument.help, &OptionSpec::help) > 0;
}

void print_command(CommandDescription command) {
  fmt::print("\n## {}\n\n`{}`\n\n{}.", command.name, usage_of(command), command.summary);
  if (std::erase_if(command.arguments, sets_variable) > 0) {
    fmt::print(" The flags are the [variables](options.md).");
  }
  fmt::print("\n{}", command.arguments.empty() ? "" : "\n| argument | meaning |\n|---|---|\n");
  for (const ArgumentDescription& argument : command.arguments) {
    fmt::print("| `{}` | {}{} |\n", cell(usage_of(argument)), cell(argument.help),
               argument.is_required && !argument.flags.empty() ? " (required)" : "");
  }
}

}  // namespace

void print_commands_page() {
  fmt::print(R"(# Commands

`waitscope COMMAND --help` and `man waitscope` say the same. A command that fails prints the cause
and exits with status 2. `diff --fail-above` exits with 1 past its limit, and `run` with the
[program's own status](attaching.md#with-no-rebuild).
)");
  for (const CommandDescription& command : describe_commands()) print_command(command);
  fmt::print("{}", kFooter);
}

void print_options_page() {
  fmt::print(R"(# Variables

Each variable is also a flag of `waitscope run`: `WAITSCOPE_SEARCH_PATH` is `--search-path`.
`waitscope options` shows their current values, and [Commands](commands.md) lists the other flags.

Values take any letter case, `1/true/yes/on`, units (`200M`, `500ms`), and lists with commas or
spaces. In the library, a bad value or an unknown `WAITSCOPE_*` name costs one warning for the whole
job, and the default is used. On the command line it is an error.

| variable | default | meaning |
|---|---|---|
)");
  for (const OptionSpec& spec : option_specs()) {
    fmt::print("| `{}` | {} | {} |\n", spec.variable, spec.fallback, cell(spec.help));
  }
  fmt::print("{}", kFooter);
}

}  // namespace waitscope::cli
