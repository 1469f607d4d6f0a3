#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdio>

#include "cli/command.h"
#include "support/log.h"
#include "support/version.h"
#include "support/words.h"

namespace waitscope::cli {
namespace {

constexpr int kErrorStatus = 2;

std::vector<const Command*>& commands() {
  static std::vector<const Command*> all;
  return all;
}

void reject_unknown_command(std::string_view word) {
  std::vector<std::string_view> names;
  for (const Command* command : commands()) names.emplace_back(command->name);
  if (word.starts_with('-') || std::ranges::find(names, word) != names.end()) return;
  throw std::runtime_error(fmt::format(
      "\"{}\" is not a command; did you mean \"{}\"? To profile a program: waitscope run PROGRAM",
      word, nearest_spelling(word, names)));
}

int run(int count, char** words) {
  CLI::App app(
      "Waitscope profiles MPI and OpenMP programs: where the time went, who made whom "
      "wait, and what each fix would save.",
      "waitscope");
  app.set_version_flag("--version", std::string("waitscope ") + kVersion);
  app.require_subcommand(1);
  app.footer("Start with: mpiexec -n 4 waitscope run ./program");
  std::ranges::sort(commands(), {}, &Command::order);
  Action chosen;
  for (const Command* command : commands()) {
    CLI::App* parser = app.add_subcommand(command->name, command->summary);
    parser->footer("")->group(*command->summary == '\0' ? "" : "Commands");
    Arguments arguments(*parser);
    parser->callback([&chosen, action = command->declare(arguments)] { chosen = action; });
    if (count > 1 && words[1] == std::string_view(command->name)) {
      count = arguments.take_rest(count, words);
    }
  }
  if (count < 2) {
    fmt::print(stderr, "{}", app.help());
    return kErrorStatus;
  }
  reject_unknown_command(words[1]);
  try {
    app.parse(count, words);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kErrorStatus;
  }
  const int status = chosen();
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
    throw std::runtime_error("cannot write to standard output");
  }
  return status;
}

}  // namespace

Command::Command(int order, const char* name, const char* summary, Action (*declare)(Arguments&))
    : order(order), name(name), summary(summary), declare(declare) {
  commands().push_back(this);
}

std::vector<CommandDescription> describe_commands() {
  std::vector<CommandDescription> descriptions;
  for (const Command* command : commands()) {
    if (*command->summary == '\0') continue;
    CLI::App parser;
    Arguments arguments(parser);
    const Action keeps_storage = command->declare(arguments);
    descriptions.push_back({command->name, command->summary, arguments.descriptions()});
  }
  return descriptions;
}

void Arguments::declared(CLI::Option* option, const std::vector<std::string>& choices) {
  ArgumentDescription& argument = descriptions_.emplace_back();
  for (const std::string& name : option->get_snames()) argument.flags.push_back("-" + name);
  for (const std::string& name : option->get_lnames()) argument.flags.push_back("--" + name);
  argument.value_name = argument.flags.empty() ? option->get_name() : option->get_type_name();
  if (option->get_items_expected_max() > 1) argument.value_name += "...";
  if (argument.value_name.empty() && option->get_expected_min() > 0) argument.value_name = "VALUE";
  argument.help = option->get_description();
  argument.choices = choices;
  argument.is_required = option->get_required();
  if (!choices.empty()) option->transform(CLI::IsMember(choices, CLI::ignore_case));
}

void Arguments::flag(const std::string& names, bool& value, const std::string& help) {
  declared(app_.add_flag(names, value, help));
}

void Arguments::required(const std::string& names, std::string& value, const std::string& help,
                         const std::vector<std::string>& choices) {
  declared(app_.add_option(names, value, help)->required()->type_name(""), choices);
}

void Arguments::required(const std::string& names, std::vector<std::string>& values,
                         const std::string& help) {
  declared(app_.add_option(names, values, help)->required()->type_name(""));
}

void Arguments::optional(const std::string& names, const std::string& value_name,
                         std::string& value, const std::string& help,
                         const std::vector<std::string>& choices) {
  declared(app_.add_option(names, value, help)->type_name(value_name), choices);
}

void Arguments::optional(const std::string& names, const std::string& value_name,
                         std::optional<double>& value, const std::string& help) {
  declared(app_.add_option(names, value, help)->type_name(value_name));
}

void Arguments::switch_text(const std::string& names, std::string& value, const std::string& help) {
  declared(app_.add_flag(names, value, help));
}

void Arguments::rest(const std::string& name, std::vector<std::string>& values,
                     const std::string& help) {
  rest_ = &values;
  declared(app_.add_option(name, help)->expected(1, -1)->required()->type_name(""));
}

int Arguments::take_rest(int count, char** words) {
  if (rest_ == nullptr) return count;
  int first = 2;
  while (first < count && words[first][0] == '-') {
    const std::string flag = words[first++];
    if (flag == "--") break;
    const CLI::Option* option = app_.get_option_no_throw(flag);
    if (option != nullptr && option->get_expected_min() > 0) ++first;
  }
  if (first >= count) return count;
  rest_->assign(words + first, words + count);
  return first + 1;
}

}  // namespace waitscope::cli

int main(int count, char** words) {
  waitscope::log::start(waitscope::log::Level::kWarn);
  try {
    return waitscope::cli::run(count, words);
  } catch (const std::exception& error) {
    waitscope::log::error("{}", error.what());
    return waitscope::cli::kErrorStatus;
  }
}
