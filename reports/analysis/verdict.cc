#include "reports/analysis/verdict.h"

#include <fmt/core.h>

#include <algorithm>

#include "reports/analysis/quantities.h"

namespace waitscope::analysis {
namespace {

std::string partial_run_text(const Analysis& analysis) {
  std::vector<std::uint32_t> present;
  double shortest_s = analysis.run.wall_s;
  bool all_finished = true;
  for (const Rank& rank : analysis.ranks) {
    present.push_back(rank.rank);
    if (!rank.finished) shortest_s = std::min(shortest_s, rank.wall_s);
    all_finished &= rank.finished;
  }
  const std::string which = fmt::format("{} of {}", ranks_text(present), analysis.run.ranks);
  if (all_finished) return fmt::format("Partial run: the figures are those of {} alone.", which);
  const std::string shortest = duration_text(shortest_s);
  const std::string longest = duration_text(analysis.run.wall_s);
  return fmt::format(
      "Partial run: it has not reached its end. The figures are those of {}, up to {}.", which,
      shortest == longest ? longest : "between " + shortest + " and " + longest);
}

std::string verdict_of(const Analysis& analysis) {
  const std::optional<int> score = analysis.efficiency.score();
  if (!score) return "No time was measured, so there is no score.";
  const TimeAccount& time = analysis.time;
  const auto largest = std::max_element(time.classes.begin() + 1, time.classes.end());
  constexpr std::array<const char*, kTimeClasses.size()> kLosses = {
      "",
      "waiting for other ranks",
      "moving data through MPI",
      "threads left idle by serial code",
      "threads waiting at OpenMP barriers",
      "OpenMP's overhead",
      "waiting for locks and other threads",
      "I/O"};
  const char* grade = *score >= 90   ? "Efficient"
                      : *score >= 75 ? "Fair"
                      : *score >= 50 ? "Inefficient"
                                     : "Poor";
  const std::string opening =
      fmt::format("{}: {}% of the {} is computing", grade, *score,
                  analysis.run.measured.openmp ? "time" : "primary threads' time");
  const double share = *largest / time.total_s();
  if (share < 0.02) return opening + ".";
  return fmt::format("{}, and {:.0f}% is lost to {}.", opening, 100 * share,
                     kLosses[largest - time.classes.begin()]);
}

}  // namespace

void conclude(Analysis& analysis) {
  RunFacts& run = analysis.run;
  run.uses_openmp = std::ranges::any_of(
      analysis.regions, [](const Region& region) { return region.type == RegionType::kOmp; });
  if (!run.measured.openmp) {
    run.notices.insert(run.notices.begin(),
                       {"score-of-primary-threads",
                        "OpenMP was not measured, so the time account and the score cover only "
                        "each rank's primary thread."});
  }
  if (!analysis.communication.has_all_pairs) {
    run.notices.push_back(
        {"too-many-pairs",
         fmt::format("Over {} pairs of ranks exchanged messages, so they are only "
                     "shown between groups of ranks.",
                     count_text(Communication::kMostPairs))});
  }
  if (!run.complete)
    run.notices.insert(run.notices.begin(), {"partial", partial_run_text(analysis)});
  for (const std::string& wait : analysis.standstill.waits)
    run.notices.push_back({"standstill", wait});
  analysis.verdict = verdict_of(analysis);
}

}  // namespace waitscope::analysis
