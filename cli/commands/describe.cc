#include <memory>

#include "cli/command.h"
#include "cli/describe/forms.h"

// This hidden command makes the manual page, bash's completion and two pages of docs/.
namespace waitscope::cli {
namespace {

Action declare(Arguments& arguments) {
  const auto form = std::make_shared<std::string>();
  arguments.required("FORM", *form, "What to print", {"man", "bash", "commands", "options"});
  return [form] {
    if (*form == "man") print_manual_page();
    if (*form == "bash") print_completion();
    if (*form == "commands") print_commands_page();
    if (*form == "options") print_options_page();
    return 0;
  };
}

const Command kDescribe(100, "describe", "", declare);

}  // namespace
}  // namespace waitscope::cli
