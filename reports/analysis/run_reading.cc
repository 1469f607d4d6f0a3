#include "reports/analysis/run_reading.h"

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

}  // namespace

std::string RunFacts::shape() const {
  return (uses_mpi ? counted(ranks, "rank") + ", " : "") + counted(threads, "thread");
}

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

}  // namespace waitscope::analysis
