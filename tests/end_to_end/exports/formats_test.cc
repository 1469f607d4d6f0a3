#include <boost/test/unit_test.hpp>

#include "tests/end_to_end/exports/foreign_trace.h"
#include "tests/harness/json.h"

namespace waitscope::test {
namespace {

BOOST_AUTO_TEST_CASE(each_format_keeps_the_times_and_an_awkward_name) {
  const std::string directory = foreign_trace("awkward");
  shell_or_throw(R"(LC_ALL=C sed -i 's/BYTES/\xff\x1b\xc3(\x01/' trace/traces.def)", directory);
  const Json regions = export_json(directory + "/trace")["regions"];
  const Json read = Json::parse(
      shell_or_throw(quoted(project_file("tests/end_to_end/exports/read_exports.py")) + " trace",
                     directory)
          .out);

  const std::string end = R"( <b>&]]>\ 流 ���(�)";
  const std::string plain = R"(=1,"a";@b => c)" + end;
  const double awkward_s = regions.where("name", plain).only()["self_s"].number();
  for (const auto& [format, name] : {std::pair("csv", R"('=1,"a";'@b => c)" + end),
                                     {"folded", R"(=1,"a":@b => c)" + end},
                                     {"tau", "=1,'a';@b = > c" + end},
                                     {"pprof", plain},
                                     {"cubex", plain},
                                     {"perfetto", plain}}) {
    BOOST_TEST_CONTEXT(format) {
      BOOST_CHECK_CLOSE(read[format].where("name", name).only()["self_s"].number(), awkward_s,
                        0.01);
      BOOST_CHECK_CLOSE(read[format].where("name", "MPI_Wait").sum("self_s"),
                        regions.where("name", "MPI_Wait").sum("self_s"), 0.01);
      if (std::string(format) != "perfetto")
        BOOST_CHECK_CLOSE(read[format].sum("self_s"), regions.sum("self_s"), 0.01);
    }
  }
}

BOOST_AUTO_TEST_CASE(cube_has_each_process_under_its_host) {
  const std::string tree =
      shell_or_throw(
          "waitscope export trace -f cubex | tar -xO anchor.xml | sed -n '/<system>/,$p' | "
          "sed -n 's/^<name>\\(.*\\)<.*/\\1/p' | paste -sd,",
          foreign_trace("scorep"))
          .out;
  BOOST_TEST(tree == "job,node0,rank 0,thread 0,thread 1,node1,rank 1,thread 0,thread 1\n");
}

}  // namespace
}  // namespace waitscope::test
