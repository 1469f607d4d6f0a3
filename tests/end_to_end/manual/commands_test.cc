// Runs the manual's shell blocks; docs/README.md states the conventions.
#include <fmt/core.h>

#include <boost/test/unit_test.hpp>

#include "support/file.h"
#include "tests/end_to_end/manual/pages.h"
#include "tests/harness/launch.h"

namespace waitscope::test {
namespace {

std::string folder_of(const std::string& file) {
  const std::string path = project_file(file);
  return path.substr(0, path.rfind('/'));
}

Outcome run_as_reader(const std::string& script, const std::string& directory) {
  return shell(
      fmt::format("export HOME=$PWD PATH={}:$PATH YIELDING_LIBRARY={} OMP_NUM_THREADS=1\n"
                  "export OMP_WAIT_POLICY=passive MODULEPATH=$PWD/PREFIX/share/modulefiles\n"
                  ". /usr/share/modules/init/bash\n"
                  "set -e -o pipefail\n{}",
                  quoted(folder_of("tests/end_to_end/manual/stand_ins/srun")),
                  quoted(build({.source = "yielding_progress.c", .flags = "-shared -fPIC"})),
                  script),
      directory);
}

// What the manual takes a reader to have.
std::string make_readers_folder() {
  const std::string folder = scratch_directory();
  const std::string source = quoted(project_file("tests/programs/attaching/hybrid.c"));
  const Outcome made = run_as_reader(
      fmt::format("ln -s {0} PREFIX; ln -s {0} waitscope; ln -s {1}/.. examples; touch input.dat\n"
                  "{{ echo '#define WITH_MPI'; cat {2}; }} > app.c\n"
                  "MPICH_CC=clang-19 mpicc -g -fopenmp app.c -o app\n"
                  "clang-19 -g -fopenmp {2} -o openmp_app\n"
                  "mpiexec -n 1 waitscope run --dir RUN1 ./app\n"
                  "mpiexec -n 2 waitscope run --dir RUN2 ./app\n"
                  "for name in DIR BEFORE AFTER; do cp -r RUN2 $name; done",
                  quoted(product_prefix()), quoted(folder_of("examples/jacobi/jacobi.c")), source),
      folder);
  BOOST_REQUIRE_MESSAGE(made.status == 0, made.err);
  return folder;
}

// A block that begins as a script does is a job script.
std::string script_of(const Page& page) {
  std::string script;
  for (const std::string& block : page.shell_blocks) {
    script += block.starts_with("#!")
                  ? fmt::format("printf %s {} > job.sh; sbatch job.sh\n", quoted(block))
                  : block;
  }
  return script;
}

Outcome run_page(const Page& page) {
  static const std::string readers_folder = make_readers_folder();
  return run_as_reader(fmt::format("cp -a {}/. .\n{}", quoted(readers_folder), script_of(page)),
                       scratch_directory());
}

BOOST_AUTO_TEST_CASE(the_commands_of_every_page_succeed) {
  int pages_run = 0;
  for (const Page& page : pages()) {
    if (script_of(page).empty()) continue;
    const Outcome outcome = run_page(page);
    BOOST_TEST_INFO_SCOPE(page.path + ":\n" + script_of(page) + outcome.err);
    BOOST_TEST(outcome.status == 0);
    // These end no run.
    for (const char* complaint : {"waitscope: error", "It is ignored", "MPI is not measured"}) {
      BOOST_TEST(!contains(outcome.err, complaint));
    }
    if (contains(script_of(page), "waitscope run")) {
      BOOST_TEST((contains(outcome.err, "Report: ") || contains(outcome.err, "For the report")));
    }
    if (page.path == "docs/tutorial.md") {
      const std::string residual = enclosed(read_file(page.path), "Residual", "\n").at(0);
      BOOST_TEST(count_of(outcome.out, residual) == 2, outcome.out);
      BOOST_TEST(contains(outcome.out, "than before"), outcome.out);
    }
    ++pages_run;
  }
  BOOST_TEST(pages_run >= 10);
}

}  // namespace
}  // namespace waitscope::test
