#include "support/filter.h"

#include <boost/test/unit_test.hpp>
#include <random>

namespace waitscope::test {
namespace {

Filter of_regions(const std::string& rules) {
  return Filter::parse("SCOREP_REGION_NAMES_BEGIN\n" + rules + "\nSCOREP_REGION_NAMES_END", "f");
}

std::string mistake_in(const std::string& text) {
  try {
    Filter::parse(text, "f");
  } catch (const std::exception& error) {
    return error.what();
  }
  return "";
}

}  // namespace

BOOST_AUTO_TEST_SUITE(filter_files)

BOOST_AUTO_TEST_CASE(the_last_match_wins_and_mangled_lasts_until_the_rule_ends) {
  const Filter filter = of_regions("EXCLUDE get* MANGLED _Z3* # why\n INCLUDE get_? _Z3bar*");
  BOOST_TEST(filter.excludes("get_all"));
  BOOST_TEST(!filter.excludes("get_x"));
  BOOST_TEST(filter.excludes("bar()", "_Z3barv"));
  BOOST_TEST(!filter.excludes("why"));
}

BOOST_AUTO_TEST_CASE(a_region_in_an_excluded_file_stays_excluded) {
  const Filter filter = Filter::parse(
      "SCOREP_FILE_NAMES_BEGIN EXCLUDE */lib/* INCLUDE */keep.c SCOREP_FILE_NAMES_END "
      "SCOREP_REGION_NAMES_BEGIN INCLUDE * SCOREP_REGION_NAMES_END",
      "f");
  BOOST_TEST(filter.excludes("f", "f", "/a/b/lib/c/d.c"));
  BOOST_TEST(!filter.excludes("f", "f", "/a/lib/keep.c"));
  BOOST_TEST(!filter.excludes("f"));
}

BOOST_AUTO_TEST_CASE(windows_line_ends_marks_tabs_and_blank_lines_change_nothing) {
  const Filter filter = Filter::parse(
      "\xEF\xBB\xBFSCOREP_REGION_NAMES_BEGIN\r\n\r\n\tEXCLUDE\ta # b\r\n\t\tc\r\n"
      "SCOREP_REGION_NAMES_END\r\n\r\n",
      "f");
  BOOST_TEST((filter.excludes("a") && !filter.excludes("b") && filter.excludes("c")));
}

BOOST_AUTO_TEST_CASE(a_mistake_is_named_with_its_line) {
  const std::string begin = "\r\n# comment\r\nSCOREP_REGION_NAMES_BEGIN\r\n";
  BOOST_TEST(mistake_in(begin + "EXCLUDE a").starts_with("f, line 3: "));
  for (const char* line :
       {"EXLUDE a", "EXCLUDE a include b", "SCOREP_FILE_NAMES_END", "MANGLED a", "EXCLUDE a \\"}) {
    BOOST_TEST(mistake_in(begin + line + "\r\nSCOREP_REGION_NAMES_END").starts_with("f, line 4: "),
               line);
  }
  BOOST_TEST(mistake_in("EXCLUDE a").starts_with("f, line 1: "));
  BOOST_TEST(mistake_in(std::string("S\0C\0", 4)).find("UTF-16") != std::string::npos);
}

BOOST_AUTO_TEST_CASE(input_past_the_limits_is_refused) {
  BOOST_CHECK_THROW(Filter::read("/dev/zero"), std::invalid_argument);
  BOOST_CHECK_THROW(of_regions("EXCLUDE " + std::string(Filter::kMostPatternBytes + 1, 'a')),
                    std::invalid_argument);
}

BOOST_AUTO_TEST_CASE(an_escaped_name_matches_itself_and_no_longer_one) {
  const std::vector<std::string> pieces = {"a", " ", "\t", "*",       "?", "[",
                                           "]", "#", "\\", "INCLUDE", "é"};
  std::mt19937 random(1);
  for (int round = 0; round < 500; ++round) {
    std::string name;
    for (unsigned count = 1 + random() % 5; count > 0; --count)
      name += pieces[random() % pieces.size()];
    const Filter filter = of_regions("EXCLUDE " + Filter::escape(name));
    BOOST_TEST((filter.excludes(name) && !filter.excludes(name + "a")), name);
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace waitscope::test
