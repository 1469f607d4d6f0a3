#include <boost/test/unit_test.hpp>

#include "aggregator/profile/counter_rows.h"
#include "reports/analysis/analysis.h"
#include "tests/reports/profile_maker.h"

namespace waitscope::test {
namespace {

using analysis::Analysis;
using analysis::Finding;

// Ten seconds in one function, with a million instructions in as many cycles and these events.
Analysis analyse_with(std::vector<std::pair<const char*, std::uint64_t>> counts) {
  ProfileMaker maker;
  maker.measured.insert(maker.measured.end(), {"counters", "samples"});
  RankMaker rank;
  rank.spend(0, ProfileMaker::kRoot, 10);
  rank.sample(0, ProfileMaker::kRoot, maker.stack({{"main"}, {"gather"}}), 10);
  counts.insert(counts.end(), {{"PAPI_TOT_INS", 1'000'000}, {"PAPI_TOT_CYC", 1'000'000}});
  for (const auto& [name, count] : counts) {
    maker.more.add<profile::CounterEventRow>({{id_of(name), name, false, 1}});
    rank.more.add<profile::CounterRow>({{0, ProfileMaker::kRoot, id_of(name), count}});
  }
  maker.add(rank);
  return analysis::analyse(maker.finish());
}

BOOST_AUTO_TEST_SUITE(misses)

BOOST_AUTO_TEST_CASE(the_costliest_kind_of_miss_is_the_finding) {
  // At 50 cycles each, the last level's misses cost half the run, and the more frequent L2's 45%.
  const Analysis run = analyse_with({{"PAPI_L3_TCM", 10'000}, {"PAPI_L2_DCM", 30'000}});
  BOOST_REQUIRE(run.diagnosis.findings.size() == 1U);
  const Finding& finding = run.diagnosis.findings[0];
  BOOST_TEST(finding.kind == "misses");
  BOOST_TEST(finding.summary.starts_with(
                 "There are 10 last-level cache misses for every 1,000 instructions in gather"),
             finding.summary);
  BOOST_CHECK_SMALL(finding.gain_s - 2.5, 1e-6);
}

BOOST_AUTO_TEST_CASE(each_kind_has_its_threshold) {
  for (const auto& [event, threshold] : {std::pair{"PAPI_L3_TCM", 5'000U},
                                         {"PAPI_L2_DCM", 20'000U},
                                         {"PAPI_TLB_DM", 5'000U},
                                         {"PAPI_BR_MSP", 15'000U}}) {
    BOOST_TEST_INFO_SCOPE(event);
    BOOST_TEST(analyse_with({{event, threshold}}).diagnosis.findings.size() == 1U);
    BOOST_TEST(analyse_with({{event, threshold - 1}}).diagnosis.findings.empty());
  }
}

BOOST_AUTO_TEST_CASE(the_gain_is_at_most_half_the_time) {
  const Analysis run = analyse_with({{"PAPI_L3_TCM", 500'000}});
  BOOST_CHECK_SMALL(run.diagnosis.findings.at(0).gain_s - 5, 1e-6);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace waitscope::test
