#pragma once

#include <fmt/core.h>

#include "tests/harness/json.h"
#include "tests/harness/launch.h"

namespace waitscope::test {

inline std::string ending(const std::string& arguments) {
  return build({.source = "endings/ending.c", .mpi = true}) + " " + arguments;
}

inline std::string family(const std::string& how) {
  return build({.source = "endings/family.c", .openmp = true}) + " " + how;
}

inline std::string listing(const std::string& directory) {
  return shell("echo $(ls -A)", directory).out;
}

inline constexpr const char* kFinishedListing = "profile.wsp report.html report.txt\n";

}  // namespace waitscope::test
