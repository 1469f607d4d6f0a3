#include <fmt/core.h>

#include <boost/test/unit_test.hpp>

#include "support/words.h"
#include "tests/harness/json.h"
#include "tests/harness/launch.h"

namespace waitscope::test {
namespace {

Run run_python(const std::string& script, const std::string& arguments = "") {
  return launch_or_throw(
      {.command = fmt::format("{}/bin/python {} {}", environment_or("TEST_CONDA", ""),
                              project_file("tests/programs/attaching/" + script), arguments),
       .ranks = 2,
       .timeout_s = 250});
}

// A line of -log_view begins with the most of any rank; its summary goes on with a ratio, the mean
// and the total.
double logged(const Run& run, const std::string& label, int column) {
  BOOST_TEST_REQUIRE(contains(run.out, label), run.out);
  const std::string line = run.out.substr(run.out.find(label) + label.size(), 80);
  return std::stod(split(line, " ").at(column));
}

double visits_from(const Json& calls, const std::string& part_of_function) {
  double visits = 0;
  for (const Json& call : calls.items()) {
    if (contains(call["function"].dump(), part_of_function)) visits += call["visits"].number();
  }
  return visits;
}

}  // namespace

BOOST_AUTO_TEST_CASE(mpi4py_is_counted_exactly) {
  const Run run = run_python("ring.py");
  BOOST_TEST(run.truth("received") == 100);
  const Json messages = export_json(run.directory)["messages"];
  BOOST_TEST(messages.where("from", 0).only()["count"].integer() == 25);
  BOOST_TEST(messages.sum("bytes") == 2 * 25 * 800);
}

BOOST_AUTO_TEST_CASE(petsc_counts_the_same_messages_and_reductions) {
  const Run run = run_python("solve.py", "-log_view -ksp_max_it 50");
  const Json report = export_json(run.directory);
  const auto calls = [&](const char* name) { return report["regions"].where("name", name); };

  // The log leaves out the messages with which it is printed.
  BOOST_TEST(report["messages"].sum("count") - visits_from(calls("MPI_Send"), "PetscLog") ==
             logged(run, "MPI Msg Count:", 3));
  BOOST_TEST(report["messages"].sum("bytes") == logged(run, "MPI Msg Len (bytes):", 3));

  // Its line "MPI Reductions" misses MPI_Allreduce_c, but it counts the operations that call it.
  BOOST_TEST(visits_from(calls("MPI_Allreduce_c"), "Dot") == 2 * logged(run, "\nVecTDot ", 0));
  BOOST_TEST(visits_from(calls("MPI_Allreduce_c"), "Norm") == 2 * logged(run, "\nVecNorm ", 0));
}

}  // namespace waitscope::test
