#pragma once

#include <string>

namespace waitscope::test {

struct Outcome {
  int status = 0;  // As a shell gives it: 128 + N for signal N, and 124 for a time-out.
  std::string out;
  std::string err;

  // The sum of the values that the program gave to tell_truth(name, ...). Throws if it gave none.
  double truth(const std::string& name) const;
};

// A new, empty directory.
std::string scratch_directory();

// Runs a bash command in `directory`, with the built `waitscope` on the PATH.
Outcome shell(const std::string& command, const std::string& directory = ".", int timeout_s = 120);

// Throws, with the command's output, unless it succeeds.
Outcome shell_or_throw(const std::string& command, const std::string& directory = ".");

std::string quoted(const std::string& word);
bool contains(const std::string& text, const std::string& part);
int count_of(const std::string& text, const std::string& part);
std::string environment_or(const char* variable, const std::string& fallback);

// The absolute path of a file of the project, and of the built product's bin/ and lib/.
std::string project_file(const std::string& path);
std::string product_prefix();

}  // namespace waitscope::test
