#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <memory>

#include "cli/attach/program_file.h"
#include "cli/command.h"
#include "startup/libraries.h"
#include "startup/preload.h"
#include "startup/setting.h"
#include "support/file.h"
#include "support/filter.h"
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
      if (!checked.filter.empty()) Filter::read(checked.filter);
    } catch (const std::invalid_argument& error) {
      throw std::runtime_error(
          fmt::format("{}=\"{}\" is not valid; {}", flag_for(spec), value, error.what()));
    }
    // A start-up script may change directory before the program reads the variable.
    const bool is_path = spec.value_name == "PATH" || spec.value_name == "FILE";
    const std::string exported =
        is_path ? std::filesystem::absolute(parse_path(value)).string() : value;
    setenv(spec.variable, exported.c_str(), 1);
  }
}

bool is_first_rank() {
  for (const char* variable : {"PMI_RANK", "PMIX_RANK", "SLURM_PROCID"}) {
    if (const char* rank = std::getenv(variable)) return rank == std::string_view("0");
  }
  return true;
}

// A first guess: each process then checks it against the MPI that it has really loaded.
startup::MpiAbi expected_mpi() {
  const std::string choice = startup::setting("WAITSCOPE_MPI");
  const bool is_open_mpi =
      choice == "openmpi" || (choice != "mpich" && std::getenv("OMPI_COMM_WORLD_SIZE") != nullptr);
  return is_open_mpi ? startup::MpiAbi::kOpenMpi : startup::MpiAbi::kMpich;
}

void preload_libraries() {
  const std::string directory = startup::preloadable_directory(library_directory()) + "/";
  const std::string tool = directory + startup::tool_library_for(expected_mpi());
  const std::string start = directory + startup::kStartLibrary;
  for (const std::string& library : {tool, start}) {
    if (access(library.c_str(), R_OK) != 0) throw_errno("cannot read " + library);
  }
  startup::preload(start);
  startup::preload_tool(tool);
}

int become_program(RunRequest& request) {
  export_options(request);
  const std::string obstacle = obstacle_to_preloading(find_program(request.program[0]));
  if (obstacle.empty()) {
    preload_libraries();
  } else if (is_first_rank()) {
    log::warn("{} runs unmeasured, because {}.", request.program[0], obstacle);
  }

  std::vector<char*> words;
  words.reserve(request.program.size() + 1);
  for (std::string& word : request.program) words.push_back(word.data());
  words.push_back(nullptr);
  execvp(words[0], words.data());
  const int cause = errno;
  log::error("cannot run {}: {}", request.program[0], std::strerror(cause));
  if (request.program[0] == "on" || request.program[0] == "off") {
    log::error("a switch takes its value after an equals sign, as in --merge=off");
  }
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
