#include <boost/test/unit_test.hpp>

#include "tests/end_to_end/attaching/installation.h"

namespace waitscope::test {
namespace {

std::string by_gcc(const std::string& name, const std::string& flags = "", bool openmp = true) {
  return build({.source = "attaching/" + name,
                .openmp = openmp,
                .compiler = Compiler::kGcc,
                .flags = flags});
}

Run run_two_threads(const std::string& command) {
  return launch_installed({.command = command, .threads = 2});
}

bool measured_openmp(const Run& run) {
  return !export_json(run.directory)["time"]["omp_serial_s"].is_null();
}

bool has_notice(const Run& run, const std::string& part) {
  return contains(export_json(run.directory)["run"]["notices"].dump(), part);
}

}  // namespace

BOOST_AUTO_TEST_SUITE(standing_in_for_libgomp)

BOOST_AUTO_TEST_CASE(the_same_threads_are_on_the_same_cores) {
  const std::string plain = by_gcc("placement.c"), linked = by_gcc("placement.c", link_flags());
  const std::string cores =
      shell_or_throw("grep Cpus_allowed_list /proc/self/status | cut -f 2").out;
  const int first = std::stoi(cores);
  const int last = std::stoi(cores.substr(cores.find_last_of(",-") + 1));
  for (const std::string& settings : std::vector<std::string>{
           "", "OMP_PROC_BIND=true", "OMP_PROC_BIND=master OMP_PLACES=cores",
           "OMP_PROC_BIND=spread OMP_PLACES=sockets", "OMP_PROC_BIND=false OMP_PLACES=threads",
           "KMP_AFFINITY=compact", fmt::format("GOMP_CPU_AFFINITY={},{}", last, first),
           fmt::format("OMP_PLACES='{{{0}}},{{{0}}},{{{1}}},{{{1}}}'", last, first)}) {
    Launch how{.command = plain, .threads = 2, .environment = settings, .attach = Attach::kNone};
    const std::string expected = launch_or_throw(how).out;
    for (const Attach attach : {Attach::kRun, Attach::kLinked}) {
      how.attach = attach;
      how.command = attach == Attach::kRun ? plain : linked;
      const Run run = launch_installed(how);
      BOOST_TEST(run.out == expected, settings << "\n" << run.out << "in place of\n" << expected);
      BOOST_TEST(has_notice(run, "libomp stood in"), settings);
    }
  }
}

BOOST_AUTO_TEST_CASE(loops_that_libomp_gets_wrong_give_the_results_of_libgomp) {
  for (const bool has_doacross : {false, true}) {
    const std::string program = by_gcc("loop_shapes.c", has_doacross ? "-DDOACROSS" : "");
    const Run run = run_two_threads(program);
    BOOST_TEST(run.out ==
               launch_or_throw({.command = program, .threads = 2, .attach = Attach::kNone}).out);
    BOOST_TEST(measured_openmp(run) == !has_doacross);
  }
}

BOOST_AUTO_TEST_CASE(fortran_is_measured_by_both_ways) {
  for (const Run& run : {run_two_threads(by_gcc("sum.f90")),
                         launch_installed({.command = by_gcc("sum.f90", link_flags()),
                                           .threads = 2,
                                           .attach = Attach::kLinked})}) {
    BOOST_TEST(run.truth("sum") == 5050);
    BOOST_TEST(visits_of(export_json(run.directory), "omp parallel") == 2);
  }
}

BOOST_AUTO_TEST_CASE(libgomp_stays_for_what_libomp_cannot_do) {
  for (const auto& [source, entry] :
       {std::pair{"beyond_libomp.c", "needs GOMP_t"}, {"scan.c", "needs GOMP_loop_start"}}) {
    const Run run = run_two_threads(by_gcc(source));
    BOOST_TEST(run.truth("sum") == 4950);
    BOOST_TEST(!measured_openmp(run));
    BOOST_TEST(has_notice(run, entry));
    BOOST_TEST(contains(shell("waitscope doctor " + by_gcc(source)).out, entry));
  }
}

BOOST_AUTO_TEST_CASE(the_needs_of_the_programs_libraries_count_too) {
  const std::string library = by_gcc("beyond_libomp.c", "-shared -fPIC -DAS_LIBRARY");
  const Run run = run_two_threads(by_gcc("hybrid.c", "-Wl,--no-as-needed " + library));
  BOOST_TEST(!measured_openmp(run));
  BOOST_TEST(has_notice(run, library + " needs"));
}

BOOST_AUTO_TEST_CASE(a_flag_keeps_libgomp) {
  const Run run = run_two_threads("--libgomp=Keep " + by_gcc("hybrid.c"));
  BOOST_TEST(!measured_openmp(run));
  BOOST_TEST(has_notice(run, "--libgomp"));
}

BOOST_AUTO_TEST_CASE(openmp_that_is_loaded_late_is_replaced_only_on_request) {
  const std::string command = fmt::format("{} {} main", by_gcc("late_loader.c", "", false),
                                          by_gcc("placement.c", "-shared -fPIC"));
  const Run kept = run_two_threads(command),
            replaced = run_two_threads("--libgomp replace " + command);
  BOOST_TEST(!measured_openmp(kept));
  BOOST_TEST(has_notice(kept, "WAITSCOPE_LIBGOMP=replace"));
  BOOST_TEST(visits_of(export_json(replaced.directory), "omp parallel") == 2);
  BOOST_TEST(replaced.out == kept.out);
}

BOOST_AUTO_TEST_CASE(a_late_library_that_needs_more_still_works) {
  const Run run =
      run_two_threads(fmt::format("{} {} offload", by_gcc("late_loader.c"),
                                  by_gcc("beyond_libomp.c", "-shared -fPIC -DAS_LIBRARY")));
  BOOST_TEST(run.truth("result") == 4950);
  BOOST_TEST(contains(run.err, "WAITSCOPE_LIBGOMP=keep"), run.err);
}

BOOST_AUTO_TEST_CASE(the_program_keeps_its_name_and_its_children_decide_for_themselves) {
  const std::string script = "cat /proc/$$/comm; " + by_gcc("scan.c") + "; true";
  const Run run = run_two_threads("--libgomp replace sh -c " + quoted(script));
  BOOST_TEST(run.out == "sh\ntruth sum 4950\n");
}

BOOST_AUTO_TEST_CASE(workers_keep_a_large_stack) {
  const Outcome outcome =
      shell("ulimit -s 200000 && OMP_NUM_THREADS=2 waitscope run " + by_gcc("deep_stack.c"),
            scratch_directory());
  BOOST_TEST(outcome.status == 0, outcome.err);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace waitscope::test
