#pragma once

#include <string>

#include "tests/harness/shell.h"

// Builds and profiles test programs as a user would. The MPI is Debian's MPICH unless TEST_MPI
// names another, with TEST_MPICC, TEST_MPICXX, TEST_MPIFORT and TEST_MPIEXEC as its commands.
namespace waitscope::test {

enum class Compiler { kClang, kGcc };

struct Build {
  std::string source;  // Under tests/programs; .c, .cc or Fortran, which is always built by GCC.
  bool mpi = false;
  bool openmp = false;
  Compiler compiler = Compiler::kClang;
  std::string flags;  // After -O2 -g and the source, so more sources and libraries may go here too.
};

// The path of the result. One Build is compiled only once in a test binary.
std::string build(const Build& how);

enum class Attach {
  kRun,     // waitscope run
  kLinked,  // OMP_TOOL_LIBRARIES; linking the library is up to the Build's flags.
  kNone,
};

struct Launch {
  std::string command;
  int ranks = 0;  // 0 for no launcher.
  int threads = 1;
  std::string environment;  // As on a shell's command line.
  Attach attach = Attach::kRun;
  int timeout_s = 120;
};

struct Run : Outcome {
  std::string start_directory;
  std::string directory;  // The run directory: "run" in start_directory.
};

// The shell command that launch() runs.
std::string command_line(const Launch& how);
Run launch(const Launch& how);
// Throws, with the program's output, unless its status is 0.
Run launch_or_throw(const Launch& how);

// "mpich" by default.
std::string mpi_under_test();

}  // namespace waitscope::test
