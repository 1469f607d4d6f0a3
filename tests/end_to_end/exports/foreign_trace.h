#pragma once

#include <string>

#include "tests/harness/shell.h"

namespace waitscope::test {

inline constexpr int kSteps = 5;

// A new directory whose folder "trace" has what write_trace.py describes.
inline std::string foreign_trace(const std::string& style, int steps = kSteps) {
  std::string directory = scratch_directory();
  shell_or_throw(quoted(project_file("tests/end_to_end/exports/write_trace.py")) + " " + style +
                     " trace " + std::to_string(steps),
                 directory);
  return directory;
}

}  // namespace waitscope::test
