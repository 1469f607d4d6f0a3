#include <boost/test/unit_test.hpp>

#include "tests/harness/json.h"
#include "tests/harness/shell.h"

namespace waitscope::test {

BOOST_AUTO_TEST_CASE(a_profile_of_format_1_opens_whole) {
  const std::string path = project_file("tests/end_to_end/stored_profiles/format-1.wsp");
  const Json report = export_json(path);
  BOOST_TEST(report["run"]["ranks"].integer() == 2);
  BOOST_TEST(report["run"]["complete"].boolean());
  BOOST_CHECK_CLOSE(report["time"]["total_s"].number(), 2.163972, 0.001);
  BOOST_TEST(report["score"].integer() == 77);

  const Json reduction = report["regions"].where("name", "MPI_Allreduce").only();
  BOOST_TEST(reduction["line"].integer() == 106);
  BOOST_TEST(reduction["visits"].integer() == 6000);
  BOOST_TEST(report["regions"].where("name", "omp parallel").sum("visits") == 12000);
  BOOST_TEST(report["messages"].sum("bytes") == 36960000);
  BOOST_TEST(report["hotspots"][0]["function"].text() == "relax");
  BOOST_TEST(report["findings"][0]["cause"]["function"].text() == "apply_heater");
  BOOST_TEST(shell("waitscope report --html page.html " + path, scratch_directory()).status == 0);
}

}  // namespace waitscope::test
