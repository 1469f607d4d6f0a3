#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <memory>

#include "cli/command.h"
#include "support/options.h"
#include "support/words.h"

namespace waitscope::cli {
namespace {

struct RunRequest {
  std::vector<std::string> option_values{option_specs().size()};
  std::vector<std::string> program;
};

std::string flag_for(const OptionSpec& spec) {
  std::string flag = "--" + lower_case(std::strchr(spec.variable, '_') + 1);
  std::ranges::replace(flag, '_', '-');
  return flag;
}

void export_options(const RunRequest& request) {
  for (std::size_t i = 0; i < option_specs().size(); ++i) {
    const OptionSpec& spec = option_specs()[i];
    const std::string& value = request.option_values[i];
    if (value.empty()) continue;
    try {
      Options checked;
      spec.assign(checked, value);
    } catch (const std::invalid_argument& error) {
      throw std::runtime_error(
          fmt::format("{}=\"{}\" is not valid; {}", flag_for(spec), value, error.what()));
    }
    setenv(spec.variable, value.c_str(), 1);
  }
}

void prepend(const char* variable, const std::string& entry) {
  const char* rest = std::getenv(variable);
  setenv(variable, (rest == nullptr || *rest == '\0' ? entry : entry + ":" + rest).c_str(), 1);
}

int become_program(RunRequest& request) {
  export_options(request);
  const auto prefix = std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
  prepend("LD_PRELOAD", prefix / "lib/libwaitscope.so");

  std::vector<char*> words;
  for (std::string& word : request.program) words.push_back(word.data());
  words.push_back(nullptr);
  execvp(words[0], words.data());
  const int cause = errno;
  log::error("cannot run {}: {}", request.program[0], std::strerror(cause));
  return cause == ENOENT ? 127 : 126;
}

Action declare(Arguments& arguments) {
  const auto request = std::make_shared<RunRequest>();
  for (std::size_t i = 0; i < option_specs().size(); ++i) {
    const OptionSpec& spec = option_specs()[i];
    std::string& value = request->option_values[i];
    if (spec.value_name.empty()) {
      arguments.switch_text(flag_for(spec), value, std::string(spec.help));
    } else {
      arguments.optional(flag_for(spec), std::string(spec.value_name), value,
                         std::string(spec.help));
    }
  }
  arguments.rest("PROGRAM", request->program, "The program and its arguments");
  return [request] { return become_program(*request); };
}

const Command kRun(10, "run", "Run a program with Waitscope attached", declare);

}  // namespace
}  // namespace waitscope::cli
