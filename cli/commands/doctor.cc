#include <fmt/core.h>

#include <memory>

#include "cli/attach/program_file.h"
#include "cli/command.h"
#include "cli/doctor/checks.h"
#include "reports/analysis/names.h"
#include "support/symbols/elf_file.h"

namespace waitscope::cli {
namespace {

Subject examine(const std::string& word, Checks& checks) {
  const std::string path = find_program(word);
  if (path.empty()) {
    throw std::runtime_error(fmt::format("{} is not an executable file{}", word,
                                         word.find('/') == std::string::npos
                                             ? " on the PATH; for one in this directory, add ./"
                                             : ""));
  }
  if (symbols::ElfFile::open(path) == nullptr) {
    checks.push_back(
        {"Program", path + " is a script; what it starts is measured",
         "The rest is about this machine. For more, name the program that it starts."});
    return {};
  }
  if (const std::string obstacle = obstacle_to_preloading(path); !obstacle.empty()) {
    checks.push_back({"Program", path + " cannot be measured", "The cause: " + obstacle + "."});
    return {};
  }
  Subject subject{path, libraries_of(path)};
  checks.push_back({"Program", path + " can be measured as it is"});
  for (const Library& library : subject.libraries) {
    if (!library.path.empty()) continue;
    checks.push_back({"Libraries", library.soname + " is not found",
                      "Load its module, or add its directory to LD_LIBRARY_PATH."});
  }
  return subject;
}

int run_checks(const std::string& program) {
  Checks checks;
  const Subject subject = program.empty() ? Subject{} : examine(program, checks);
  check_mpi(subject, checks);
  check_openmp(subject, checks);
  check_counters(checks);
  if (!subject.path.empty()) check_debug_information(subject.path, checks);

  for (const Check& check : checks) {
    fmt::print("{:<11} {}\n", check.topic, analysis::plain_text(check.state));
    if (check.remedy.empty()) continue;
    fmt::print("{:<11} -> {}\n", "", analysis::plain_text(check.remedy));
  }
  return 0;
}

Action declare(Arguments& arguments) {
  const auto program = std::make_shared<std::string>();
  arguments.optional("PROGRAM", "", *program,
                     "A program to examine; it is not run, but its MPI library is loaded");
  return [program] { return run_checks(*program); };
}

const Command kDoctor(80, "doctor", "Say what can be measured here, and how to get the rest",
                      declare);

}  // namespace
}  // namespace waitscope::cli
