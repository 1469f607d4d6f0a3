#include <boost/test/unit_test.hpp>

#include "tests/end_to_end/attaching/installation.h"

namespace waitscope::test {
namespace {

struct Case {
  bool mpi;
  bool openmp;
  Compiler compiler;
  bool is_linked;
  Attach attach;
};

std::string program_for(const Case& how) {
  return build({.source = "attaching/hybrid.c",
                .mpi = how.mpi,
                .openmp = how.openmp,
                .compiler = how.compiler,
                .flags = (how.mpi ? "-DWITH_MPI " : "") + (how.is_linked ? link_flags() : "")});
}

void check_counts(const Case& how, const std::string& command) {
  const int ranks = how.mpi ? 2 : 1;
  const Run run = launch_installed({.command = command,
                                    .ranks = how.mpi ? ranks : 0,
                                    .threads = 2,
                                    .environment = "OMP_WAIT_POLICY=passive",
                                    .attach = how.attach});
  BOOST_TEST_CONTEXT(command << "\n" << run.err) {
    BOOST_TEST(run.truth("sum") == 4995000.0 * ranks * ranks);
    BOOST_TEST(!contains(run.err, "warning"));
    BOOST_TEST(shell("ls", run.start_directory).out == "run\n");
    BOOST_TEST(shell("test -s report.html -a -s report.txt", run.directory).status == 0);
    const Json report = export_json(run.directory);
    BOOST_TEST(visits_of(report, "MPI_Allreduce") == (how.mpi ? 20 : 0));
    BOOST_TEST(visits_of(report, "omp parallel") == (how.openmp ? 20 * ranks : 0));
    BOOST_TEST(report["run"]["threads"].integer() == (how.openmp ? 2 : 1) * ranks);
  }
}

void check_both_ways(bool mpi, bool openmp, Compiler compiler) {
  for (const Case& how : {Case{mpi, openmp, compiler, false, Attach::kRun},
                          Case{mpi, openmp, compiler, true, Attach::kLinked}}) {
    check_counts(how, program_for(how));
  }
}

}  // namespace

BOOST_AUTO_TEST_SUITE(ways_of_attaching)

BOOST_AUTO_TEST_CASE(hybrid_by_clang) { check_both_ways(true, true, Compiler::kClang); }
BOOST_AUTO_TEST_CASE(hybrid_by_gcc) { check_both_ways(true, true, Compiler::kGcc); }
BOOST_AUTO_TEST_CASE(mpi_only) { check_both_ways(true, false, Compiler::kGcc); }
BOOST_AUTO_TEST_CASE(openmp_only_by_clang) { check_both_ways(false, true, Compiler::kClang); }
BOOST_AUTO_TEST_CASE(openmp_only_by_gcc) { check_both_ways(false, true, Compiler::kGcc); }

BOOST_AUTO_TEST_CASE(a_linked_program_under_run_is_counted_once) {
  const Case how{true, true, Compiler::kGcc, true, Attach::kRun};
  check_counts(how, program_for(how));
}

BOOST_AUTO_TEST_CASE(a_script_may_start_the_program_from_elsewhere) {
  const Case how{true, true, Compiler::kGcc, false, Attach::kRun};
  const std::string script = "uname >/dev/null; cd /; " + program_for(how) + "; true";
  check_counts(how, "--dir run sh -c " + quoted(script));
}

BOOST_AUTO_TEST_CASE(the_program_outranks_a_launcher_that_suggests_another_mpi) {
  const Case how{true, false, Compiler::kGcc, false, Attach::kNone};
  const char* disguise =
      mpi_under_test() == "openmpi" ? "-u OMPI_COMM_WORLD_SIZE" : "OMPI_COMM_WORLD_SIZE=2";
  check_counts(how, fmt::format("env {} {}/bin/waitscope run {}", disguise, installation(),
                                program_for(how)));
}

BOOST_AUTO_TEST_CASE(the_wrong_mpi_gets_a_message_and_the_program_runs) {
  const Run run = launch_installed(
      {.command = (mpi_under_test() == "openmpi" ? "--mpi MPICH " : "--mpi OpenMPI ") +
                  program_for({true, false, Compiler::kGcc, false, Attach::kRun}),
       .ranks = 2});
  BOOST_TEST(run.truth("sum") == 4995000.0 * 4);
  BOOST_TEST(contains(run.err, "--mpi"), run.err);
}

BOOST_AUTO_TEST_CASE(doctor_names_the_mpi_and_what_it_offers) {
  const std::string program = program_for({true, true, Compiler::kGcc, false, Attach::kRun});
  const std::string advice =
      launch_or_throw(
          {.command = "waitscope doctor " + program, .ranks = 1, .attach = Attach::kNone})
          .out;
  const std::string mpi = mpi_under_test();
  BOOST_TEST_CONTEXT(advice) {
    BOOST_TEST(contains(advice, mpi == "openmpi"  ? "Open MPI v4"
                                : mpi == "mpich5" ? "MPICH 5"
                                                  : "MPICH 4"));
    BOOST_TEST(contains(advice, "--enable-qmpi") == (mpi != "qmpi"));
    BOOST_TEST(contains(advice, "--enable-mpit-pvars") == mpi.starts_with("mpich"));
    BOOST_TEST(contains(advice, "libomp will stand in"));
    BOOST_TEST(contains(advice, "Counters    PAPI"));
    BOOST_TEST(contains(advice, "Debug info  present"));
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace waitscope::test
