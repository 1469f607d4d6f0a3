#include "reports/html/shown_paths.h"

#include <boost/test/unit_test.hpp>
#include <random>

namespace waitscope::html {
namespace {

analysis::Analysis random_tree(unsigned seed) {
  std::mt19937 random(seed);
  analysis::Analysis analysis;
  analysis::Lane& lane = analysis.groups.emplace_back().lanes.emplace_back();
  analysis.paths.resize(500);
  for (analysis::Index index = 1; index < analysis.paths.size(); ++index) {
    analysis::Path& path = analysis.paths[index];
    path.parent = random() % index;
    path.time_class = static_cast<analysis::TimeClass>(random() % 3);
    path.self_s = static_cast<double>(random() % 10);
    lane.paths.push_back({.path = index, .self_s = path.self_s});
    for (auto at = index; at != analysis::kNone; at = analysis.paths[at].parent) {
      analysis.paths[at].time_s += path.self_s;
    }
  }
  return analysis;
}

}  // namespace

BOOST_AUTO_TEST_CASE(a_tree_within_the_budget_is_shown_whole) {
  const ShownPaths shown = choose_paths(random_tree(1));
  BOOST_TEST(shown.paths.size() == 500);
  BOOST_TEST(shown.pooled_up_to_s == 0);
}

BOOST_AUTO_TEST_CASE(pooling_keeps_classes_and_the_totals_of_shown_paths) {
  for (unsigned seed = 0; seed < 20; ++seed) {
    const analysis::Analysis analysis = random_tree(seed);
    const ShownPaths shown = choose_paths(analysis, {.paths = 60 - seed, .cells = 40 + seed});
    std::vector<double> totals(shown.paths.size());
    for (std::size_t index = 0; index < analysis.paths.size(); ++index) {
      const analysis::Path& path = analysis.paths[index];
      auto at = shown.position[index];
      BOOST_TEST((analysis.paths[shown.paths[at].original].time_class == path.time_class));
      for (; at != analysis::kNone; at = shown.paths[at].parent) totals[at] += path.self_s;
    }
    std::size_t kept = 0;
    for (std::size_t at = 0; at < shown.paths.size(); ++at) {
      if (shown.paths[at].is_pool) continue;
      ++kept;
      BOOST_TEST(totals[at] == analysis.paths[shown.paths[at].original].time_s);
      BOOST_TEST(totals[at] >= shown.pooled_up_to_s);
    }
    BOOST_TEST(kept == std::min(60 - seed, 41 + seed));
  }
}

}  // namespace waitscope::html
