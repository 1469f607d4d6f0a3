#include <fmt/core.h>

#include <boost/test/unit_test.hpp>
#include <sstream>

#include "tests/harness/json.h"
#include "tests/harness/launch.h"

namespace waitscope::test {
namespace {

Run run_python(const std::string& script, const std::string& arguments = "") {
  return launch_or_throw(
      {.command = fmt::format("{}/bin/python {} {}", environment_or("TEST_CONDA", ""),
                              project_file("tests/programs/attaching/" + script), arguments),
       .ranks = 2});
}

// A line of -log_view has the most of any rank, a ratio, the mean and the total.
double logged(const Run& run, const std::string& label, int column) {
  BOOST_TEST_REQUIRE(contains(run.out, label), run.out);
  std::istringstream line(run.out.substr(run.out.find(label) + label.size()));
  double value = 0;
  for (int i = 0; i <= column; ++i) line >> value;
  return value;
}

struct Counts {
  double logged_messages, messages, logged_reductions, reductions;
};

Counts solve(int steps) {
  const Run run = run_python("solve.py", fmt::format("-log_view -ksp_max_it {}", steps));
  const Json report = export_json(run.directory);
  double reductions = 0;
  for (const char* name : {"MPI_Allreduce", "MPI_Allreduce_c"}) {
    reductions += report["regions"].where("name", name).sum("visits");
  }
  return {logged(run, "MPI Msg Count:", 3), report["messages"].sum("count"),
          logged(run, "MPI Reductions:", 0), reductions / 2};
}

}  // namespace

BOOST_AUTO_TEST_CASE(mpi4py_is_counted_exactly) {
  const Run run = run_python("ring.py");
  BOOST_TEST(run.truth("received") == 100);
  const Json messages = export_json(run.directory)["messages"];
  BOOST_TEST(messages.where("from", 0).only()["count"].integer() == 25);
  BOOST_TEST(messages.sum("bytes") == 2 * 25 * 800);
}

// PETSc leaves out the calls with which it starts and prints its log, so the totals differ by a
// constant, and what further steps add is the same.
BOOST_AUTO_TEST_CASE(petsc_counts_the_same_messages_and_reductions) {
  const Counts few = solve(50), many = solve(250);
  BOOST_TEST(many.logged_messages - few.logged_messages == 2 * 200);
  BOOST_TEST(many.messages - few.messages == many.logged_messages - few.logged_messages);
  BOOST_TEST(many.reductions - few.reductions == many.logged_reductions - few.logged_reductions);
  BOOST_TEST(few.messages == few.logged_messages);
}

}  // namespace waitscope::test
