#include <fmt/format.h>

#include <memory>

#include "cli/command.h"
#include "support/options.h"
#include "support/version.h"

// This hidden command makes the manual page, bash's completion and docs/options.md.
namespace waitscope::cli {
namespace {

std::string roff(std::string_view text) {
  std::string escaped = "\\&";
  for (const char letter : text) {
    escaped += letter == '-' ? "\\-" : letter == '\\' ? "\\e" : std::string(1, letter);
  }
  return escaped;
}

void print_entry(std::string_view term, std::string_view text) {
  fmt::print(".TP\n\\fB{}\\fR\n{}\n", roff(term), roff(text));
}

void print_manual_section(const CommandDescription& command) {
  std::string usage = "waitscope " + command.name, operands;
  for (const ArgumentDescription& argument : command.arguments) {
    if (argument.flags.empty()) {
      operands +=
          argument.is_required ? " " + argument.value_name : " [" + argument.value_name + "]";
    } else if (!usage.ends_with(']')) {
      usage += " [FLAGS]";
    }
  }
  fmt::print(".SS {}\n{}.\n", roff(usage + operands), roff(command.summary));
  for (const ArgumentDescription& argument : command.arguments) {
    const std::string value = argument.choices.empty()
                                  ? argument.value_name
                                  : fmt::to_string(fmt::join(argument.choices, "|"));
    print_entry(fmt::format("{}{}{}", fmt::join(argument.flags, ", "),
                            argument.flags.empty() || value.empty() ? "" : " ", value),
                argument.help);
  }
}

void print_manual_page() {
  fmt::print(R"(.TH WAITSCOPE 1 "" "Waitscope {}"
.SH NAME
waitscope \- profile MPI and OpenMP programs
.SH SYNOPSIS
\fBmpiexec \-n 4 waitscope run\fR \fIPROGRAM\fR
.br
\fBwaitscope\fR \fICOMMAND\fR [\fIARGUMENT\fR...]
.SH DESCRIPTION
One ordinary run ends in a scored report that says where the time went, who made whom wait, and what
each fix would save. The run directory gets report.html, report.txt and profile.wsp.
.SH COMMANDS
)",
             kVersion);
  for (const CommandDescription& command : describe_commands()) print_manual_section(command);
  fmt::print(".SH ENVIRONMENT\n");
  for (const OptionSpec& spec : option_specs()) {
    print_entry(spec.variable, spec.fallback.empty()
                                   ? std::string(spec.help)
                                   : fmt::format("{} Default: {}.", spec.help, spec.fallback));
  }
}

// Where no word matches, bash falls back on file names.
void print_completion() {
  std::string names, cases;
  for (const CommandDescription& command : describe_commands()) {
    names += command.name + " ";
    std::string flags;
    for (const ArgumentDescription& argument : command.arguments) {
      for (const std::string& flag : argument.flags) {
        flags += flag + " ";
        if (argument.choices.empty()) continue;
        cases += fmt::format("    '{} {} '*) words='{}' ;;\n", command.name, flag,
                             fmt::join(argument.choices, " "));
      }
    }
    cases += fmt::format("    '{} '*' -'*) words='{}--help' ;;\n", command.name, flags);
  }
  fmt::print(R"(_waitscope() {{
  local words='' command=${{COMP_WORDS[1]}}
  if [ "$COMP_CWORD" -eq 1 ]; then command=''; fi
  case "$command $3 $2" in
    ' '*) words='{}--help --version' ;;
{}  esac
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2")
}}
complete -o default -F _waitscope waitscope
)",
             names, cases);
}

void print_options_page() {
  fmt::print(R"(# Variables

Each variable is also a flag of `waitscope run`: `WAITSCOPE_SEARCH_PATH` is `--search-path`.
`waitscope options` shows their current values, and `waitscope --help` lists the commands.

Values take any letter case, `1/true/yes/on`, units (`200M`, `500ms`), and lists with commas or
spaces. In the library, a bad value or an unknown `WAITSCOPE_*` name costs one warning for the whole
job, and the default is used. On the command line it is an error.

| variable | default | meaning |
|---|---|---|
)");
  for (const OptionSpec& spec : option_specs()) {
    fmt::print("| `{}` | {} | {} |\n", spec.variable, spec.fallback, spec.help);
  }
  fmt::print("\nThis page is the output of `waitscope describe options`.\n");
}

Action declare(Arguments& arguments) {
  const auto form = std::make_shared<std::string>();
  arguments.required("FORM", *form, "What to print", {"man", "bash", "options"});
  return [form] {
    if (*form == "man") print_manual_page();
    if (*form == "bash") print_completion();
    if (*form == "options") print_options_page();
    return 0;
  };
}

const Command kDescribe(100, "describe", "", declare);

}  // namespace
}  // namespace waitscope::cli
