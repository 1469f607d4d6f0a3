#pragma once

#include <string>
#include <vector>

namespace waitscope::cli {

struct Check {
  std::string topic;
  std::string state;
  std::string remedy;  // Empty if nothing is lacking.
};

using Checks = std::vector<Check>;

struct Library {
  std::string soname;
  std::string path;  // Empty if the loader does not find it.
};

// A dynamically linked program. With no path, the checks are of this machine's defaults.
struct Subject {
  std::string path;
  std::vector<Library> libraries;
};

// Asks the loader, and runs none of the program's code.
std::vector<Library> libraries_of(const std::string& program);

void check_mpi(const Subject& subject, Checks& checks);
void check_openmp(const Subject& subject, Checks& checks);
void check_counters(Checks& checks);
void check_debug_information(const std::string& program, Checks& checks);

}  // namespace waitscope::cli
