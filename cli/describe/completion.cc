#include <fmt/format.h>

#include "cli/command.h"
#include "cli/describe/forms.h"

namespace waitscope::cli {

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
  local words='' command=${{COMP_WORDS[1]}} word=${{COMP_WORDS[COMP_CWORD]}}
  if [ "$COMP_CWORD" -eq 1 ]; then command=''; fi
  case "$command ${{COMP_WORDS[COMP_CWORD - 1]}} $word" in
    ' '*) words='{}--help --version' ;;
{}  esac
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}}
complete -o default -F _waitscope waitscope
)",
             names, cases);
}

}  // namespace waitscope::cli
