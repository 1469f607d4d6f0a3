#include <fmt/core.h>

#include "cli/describe/forms.h"
#include "cli/describe/usage.h"
#include "support/options.h"
#include "support/version.h"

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
  fmt::print(".SS {}\n{}.\n", roff(usage_of(command)), roff(command.summary));
  for (const ArgumentDescription& argument : command.arguments) {
    print_entry(usage_of(argument), argument.help);
  }
}

}  // namespace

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

}  // namespace waitscope::cli
