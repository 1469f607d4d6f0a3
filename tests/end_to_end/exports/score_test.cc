#include <boost/test/unit_test.hpp>

#include "support/file.h"
#include "tests/end_to_end/exports/foreign_trace.h"

namespace waitscope::test {
namespace {

BOOST_AUTO_TEST_CASE(a_generated_filter_keeps_the_rules_of_the_previewed_one) {
  const std::string directory = foreign_trace("scorep");
  const auto score = [&](const std::string& flags) {
    return shell_or_throw("waitscope score trace -r " + flags + " | tr -s ' '", directory).out;
  };
  const std::string rules = "SCOREP_REGION_NAMES_BEGIN EXCLUDE pa* SCOREP_REGION_NAMES_END";
  const std::string first = score("-g -f <(printf %s " + quoted(rules) + ")");
  BOOST_TEST(contains(first, " 5 0.15 8.6 30000.00 FLT\n"), first);
  BOOST_TEST(contains(first, " 101 1.59 91.4 15742.57 ALL-FLT\n"), first);
  BOOST_TEST(read_file(directory + "/initial_waitscope.filter").starts_with(rules));
  BOOST_TEST(first.starts_with(score("-f initial_waitscope.filter")));
}

BOOST_AUTO_TEST_CASE(rows_are_sorted_as_by_scorep_score) {
  const std::string directory = foreign_trace("scorep");
  for (const auto& [order, types] : {std::pair("visits", "ALL OMP MPI COM USR\n"),
                                     {"totaltime", "ALL OMP MPI USR COM\n"},
                                     {"timepervisit", "COM ALL OMP MPI USR\n"},
                                     {"name", "ALL COM MPI OMP USR\n"}}) {
    const std::string command = std::string("waitscope score trace -s ") + order;
    BOOST_TEST(shell_or_throw(command + " | awk 'NR > 5 {print $1}' | xargs", directory).out ==
               types);
  }
}

}  // namespace
}  // namespace waitscope::test
