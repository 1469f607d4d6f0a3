#include "tests/harness/launch.h"

#include <fmt/core.h>

#include <filesystem>
#include <map>

namespace waitscope::test {
namespace {

std::string compiler_command(const Build& how) {
  const std::string extension = std::filesystem::path(how.source).extension();
  if (extension != ".c" && extension != ".cc") {
    return how.mpi ? environment_or("TEST_MPIFORT", "mpifort.mpich") : "gfortran";
  }
  const bool is_c = extension == ".c";
  const bool is_gcc = how.compiler == Compiler::kGcc;
  const std::string compiler =
      is_c ? (is_gcc ? "gcc" : "clang-19") : (is_gcc ? "g++" : "clang++-19");
  if (!how.mpi) return compiler + (is_c ? "" : " -std=c++20");
  return is_c ? fmt::format("MPICH_CC={0} OMPI_CC={0} {1}", compiler,
                            environment_or("TEST_MPICC", "mpicc.mpich"))
              : fmt::format("MPICH_CXX={0} OMPI_CXX={0} {1} -std=c++20", compiler,
                            environment_or("TEST_MPICXX", "mpicxx.mpich"));
}

// Named as one of UCX's own libraries, since it stands in the middle of their calls.
std::string yielding_progress_library() {
  static const std::string library = [] {
    const std::string path = scratch_directory() + "/libuct_yield.so";
    std::filesystem::copy(build({.source = "yielding_progress.c",
                                 .compiler = Compiler::kGcc,
                                 .flags = "-shared -fPIC"}),
                          path);
    return path;
  }();
  return library;
}

}  // namespace

std::string build(const Build& how) {
  static std::map<std::string, std::string> built;
  const std::string name = std::filesystem::path(how.source).stem();
  const std::string command = fmt::format(
      "{} -O2 -g {} -I{} {} {} -o {}", compiler_command(how), how.openmp ? "-fopenmp" : "",
      quoted(std::filesystem::path(project_file("tests/programs/truth.h")).parent_path()),
      quoted(project_file("tests/programs/" + how.source)), how.flags, name);
  if (!built.contains(command)) {
    const std::string directory = scratch_directory();
    shell_or_throw(command, directory);
    built[command] = directory + "/" + name;
  }
  return built[command];
}

std::string command_line(const Launch& how) {
  std::string line =
      fmt::format("WAITSCOPE_DIR=run OMP_NUM_THREADS={} UCX_TLS=self,sm ", how.threads);
  if (how.ranks > 0) {
    line += fmt::format("{} -n {} env LD_PRELOAD={} ",
                        environment_or("TEST_MPIEXEC", "mpiexec.mpich -launcher fork -iface lo"),
                        how.ranks, yielding_progress_library());
  }
  if (how.attach == Attach::kLinked) {
    line += fmt::format("OMP_TOOL_LIBRARIES={}/lib/libwaitscope.so ", quoted(product_prefix()));
  }
  return fmt::format("{}{} {}{}", line, how.environment,
                     how.attach == Attach::kRun ? "waitscope run " : "", how.command);
}

Run launch(const Launch& how) {
  const std::string directory = scratch_directory();
  return {shell(command_line(how), directory, how.timeout_s), directory, directory + "/run"};
}

Run launch_or_throw(const Launch& how) {
  Run run = launch(how);
  if (run.status == 0) return run;
  throw std::runtime_error(fmt::format("{}\nended with status {}:\n{}{}", command_line(how),
                                       run.status, run.out, run.err));
}

std::string mpi_under_test() { return environment_or("TEST_MPI", "mpich"); }

}  // namespace waitscope::test
