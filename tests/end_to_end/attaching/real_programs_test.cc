#include <boost/test/unit_test.hpp>

#include "tests/end_to_end/attaching/installation.h"

namespace waitscope::test {
namespace {

void check_account(const Json& report) {
  BOOST_TEST(report["run"]["ranks"].integer() == 2);
  BOOST_TEST(report["run"]["complete"].boolean());
  const Json time = report["time"];
  double classes = 0;
  for (const char* name : {"compute_s", "mpi_wait_s", "mpi_transfer_s", "omp_serial_s",
                           "omp_imbalance_s", "omp_overhead_s", "lock_s", "io_s"}) {
    if (!time[name].is_null()) classes += time[name].number();
  }
  BOOST_TEST(classes == time["total_s"].number(), boost::test_tools::tolerance(1e-3));
}

double energy_in(const Run& run) {
  const std::string label = "MP2 total energy:";
  BOOST_TEST_REQUIRE(contains(run.out, label), run.out);
  return std::stod(run.out.substr(run.out.find(label) + label.size()));
}

}  // namespace

BOOST_AUTO_TEST_SUITE(real_programs)

BOOST_AUTO_TEST_CASE(bagel_finds_the_same_energy) {
  Launch how{.command = "BAGEL " + project_file("tests/programs/attaching/water.json"),
             .ranks = 2,
             .environment = "BAGEL_NUM_THREADS=1"};
  const Run run = launch_installed(how);
  how.attach = Attach::kNone;
  BOOST_TEST(energy_in(run) == energy_in(launch_or_throw(how)),
             boost::test_tools::tolerance(1e-10));
  const Json report = export_json(run.directory);
  check_account(report);
  BOOST_TEST(visits_of(report, "MPI_Allreduce") > 10);
  BOOST_TEST(report["time"]["compute_s"].number() > 0);
}

BOOST_AUTO_TEST_CASE(netpipe_finds_its_messages_intact) {
  const Run run = launch_installed({.command = "NPmpich2 -i -u 65536 -n 10", .ranks = 2});
  BOOST_TEST(contains(run.out + run.err, "Integrity check passed"), run.err);
  BOOST_TEST(!contains(run.out + run.err, "failed"), run.err);
  const Json report = export_json(run.directory);
  check_account(report);
  const Json sends = report["regions"].where("name", "MPI_Send");
  BOOST_TEST(sends.sum("bytes_sent") > 2 * 10 * 49152);
  BOOST_TEST(report["messages"].sum("count") == sends.sum("visits"));
  BOOST_TEST(report["regions"].where("name", "MPI_Recv").sum("bytes_received") ==
             sends.sum("bytes_sent"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace waitscope::test
