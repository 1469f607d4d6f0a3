#include "support/options.h"

#include <boost/test/unit_test.hpp>

namespace waitscope {
namespace {

ParsedOptions parsed(const char* entry) {
  const char* const environment[] = {"PATH=/bin", entry, nullptr};
  return parse_options(environment);
}

std::string only_problem(const char* entry) {
  const std::vector<std::string> problems = parsed(entry).problems;
  BOOST_REQUIRE(problems.size() == 1);
  return problems.front();
}

}  // namespace

BOOST_AUTO_TEST_CASE(switches_take_any_usual_spelling) {
  for (const char* text : {"1", "true", "YES", " On\r"}) BOOST_TEST(parse_switch(text));
  for (const char* text : {"0", "False", "no", "OFF\n"}) BOOST_TEST(!parse_switch(text));
}

BOOST_AUTO_TEST_CASE(quantities_take_units) {
  for (const char* text : {"200M", "200MB", "200 mib", "204800k", "209715200"}) {
    BOOST_TEST(parse_memory(text) == 200U << 20);
  }
  BOOST_TEST(parse_memory("1.5G") == 3U << 29);
  BOOST_TEST(parse_seconds("500ms") == 0.5);
  BOOST_TEST(parse_seconds("2 min") == 120);
  BOOST_TEST(parse_seconds("off") == 0);
  for (const char* text : {"200", "-1M", "nan", "inf", "1e99G", "1,5G", "M"}) {
    BOOST_CHECK_THROW(parse_memory(text), std::invalid_argument);
  }
}

BOOST_AUTO_TEST_CASE(sampling_is_a_rate_or_an_event) {
  BOOST_TEST(parse_sampling("1kHz").per_second == 1000);
  BOOST_TEST(parse_sampling("0").per_second == 0);
  BOOST_TEST(parse_sampling("on").per_second == Options().sampling.per_second);
  const Sampling event = parse_sampling(" perf::PAGE-FAULTS @ 2k");
  BOOST_TEST(event.event == "perf::PAGE-FAULTS");
  BOOST_TEST(event.period == 2000U);
}

BOOST_AUTO_TEST_CASE(lists_take_commas_and_spaces) {
  const std::vector<std::string> expected = {"ipc", "PAPI_TOT_INS", "os"};
  BOOST_TEST(parse_list(" ipc, PAPI_TOT_INS  os,\r\n") == expected);
  const Probes probes = parse_probes("IO Heap");
  BOOST_TEST((probes.io && probes.heap && !probes.threads));
}

BOOST_AUTO_TEST_CASE(a_mistake_keeps_the_default_and_names_the_nearest_spelling) {
  BOOST_TEST(only_problem("WAITSCOPE_METRIC=ipc").ends_with("did you mean WAITSCOPE_METRICS?"));
  BOOST_TEST(only_problem("waitscope_dir=x").ends_with("did you mean WAITSCOPE_DIR?"));
  BOOST_TEST(only_problem("WAITSCOPE_PROBES=io,haep").ends_with("did you mean \"heap\"?"));
  BOOST_TEST(only_problem("WAITSCOPE_MERGE=flase").ends_with("did you mean \"false\"?"));
  BOOST_TEST(parsed("WAITSCOPE_MERGE=flase").options.merge);
  BOOST_TEST(parsed("WAITSCOPE_MEMORY=").problems.empty());
}

}  // namespace waitscope
