#include "tests/harness/shell.h"

#include <fmt/core.h>
#include <sys/wait.h>

#include <cstdlib>
#include <filesystem>

#include "support/file.h"

namespace waitscope::test {

double Outcome::truth(const std::string& name) const {
  const std::string mark = "truth " + name + " ";
  if (!contains(out, mark)) throw std::runtime_error("no truth for " + name + " in:\n" + out + err);
  double sum = 0;
  for (std::size_t at = out.find(mark); at != std::string::npos; at = out.find(mark, at + 1)) {
    sum += std::strtod(&out[at + mark.size()], nullptr);
  }
  return sum;
}

std::string scratch_directory() {
  std::string path = environment_or("TEST_TMPDIR", "/tmp") + "/scratch-XXXXXX";
  if (mkdtemp(path.data()) == nullptr) throw_errno("cannot make " + path);
  return path;
}

Outcome shell(const std::string& command, const std::string& directory, int timeout_s) {
  const std::string streams = scratch_directory();
  const std::string line = fmt::format(
      "cd {} && PATH={}/bin:$PATH timeout -k 5 {} bash -c {} </dev/null >{streams}/out "
      "2>{streams}/err",
      quoted(directory), quoted(product_prefix()), timeout_s, quoted(command),
      fmt::arg("streams", quoted(streams)));
  const int status = std::system(line.c_str());  // NOLINT(bugprone-command-processor)
  return {WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status),
          read_file(streams + "/out"), read_file(streams + "/err")};
}

Outcome shell_or_throw(const std::string& command, const std::string& directory) {
  Outcome outcome = shell(command, directory);
  if (outcome.status == 0) return outcome;
  throw std::runtime_error(fmt::format("{}\nended with status {}:\n{}{}", command, outcome.status,
                                       outcome.out, outcome.err));
}

std::string quoted(const std::string& word) {
  std::string text = "'";
  for (const char letter : word) text += letter == '\'' ? "'\\''" : std::string(1, letter);
  return text + "'";
}

bool contains(const std::string& text, const std::string& part) { return count_of(text, part) > 0; }

int count_of(const std::string& text, const std::string& part) {
  int count = 0;
  for (std::size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + 1))
    ++count;
  return count;
}

std::string environment_or(const char* variable, const std::string& fallback) {
  const char* value = std::getenv(variable);
  return value == nullptr ? fallback : value;
}

std::string project_file(const std::string& path) { return std::filesystem::canonical(path); }

std::string product_prefix() {
  return std::filesystem::canonical("bin/waitscope").parent_path().parent_path();
}

}  // namespace waitscope::test
