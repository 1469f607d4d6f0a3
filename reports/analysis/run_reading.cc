#include "reports/analysis/run_reading.h"

#include <fmt/core.h>

#include <algorithm>

#include "aggregator/profile/profile_file.h"
#include "aggregator/profile/run_rows.h"
#include "reports/analysis/names.h"
#include "reports/analysis/quantities.h"
#include "support/file.h"

namespace waitscope::analysis {
namespace {

void check_ranks(const profile::Profile& profile, std::uint32_t job_ranks) {
  const auto& ranks = profile.ranks;
  if (ranks.empty()) throw profile::FormatError("it has no rank's figures");
  if (job_ranks > profile::kMostRanks || ranks.back().rank >= job_ranks ||
      std::ranges::adjacent_find(ranks, std::greater_equal<>(), &profile::PackedRank::rank) !=
          ranks.end()) {
    throw profile::FormatError("its ranks do not fit the size of its job");
  }
}

void mark_measured(Measured& measured, const std::string& name) {
  namespace topic = profile::topic;
  measured.mpi |= name == topic::kMpi;
  measured.openmp |= name == topic::kOpenMp;
  measured.samples |= name == topic::kSamples;
  measured.counters |= name == topic::kCounters;
  measured.io |= name == topic::kIo;
  measured.threads |= name == topic::kThreads;
  measured.heap |= name == topic::kHeap;
  measured.mpi_t |= name == topic::kMpiT;
}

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

RunFacts read_run_facts(const profile::Profile& profile) {
  const auto row = profile.shared.only_row<profile::RunRow>();
  check_ranks(profile, row.ranks);
  RunFacts run{.program = plain_text(base_name(row.program)),
               .command = plain_text(row.command),
               .working_directory = plain_text(row.working_directory),
               .tool_version = plain_text(row.tool_version),
               .start_unix_ns = row.start_unix_ns,
               .ranks = row.ranks,
               .uses_mpi = row.uses_mpi,
               .complete = row.finished && profile.ranks.size() == row.ranks,
               .shutdown_s = seconds(row.shutdown_ns)};
  for (const profile::SettingRow& setting : profile.shared.rows<profile::SettingRow>()) {
    if (setting.section == "measured") {
      mark_measured(run.measured, setting.name);
    } else {
      run.settings.push_back({plain_text(setting.section), plain_text(setting.name),
                              plain_text(setting.value), setting.ranks});
    }
  }
  for (const profile::NoticeRow& notice : profile.shared.rows<profile::NoticeRow>()) {
    run.notices.push_back({plain_text(notice.code), plain_text(notice.text), notice.is_warning});
  }
  return run;
}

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
