#pragma once

#include <string>
#include <vector>

#include "aggregator/profile/profile.h"
#include "reports/analysis/code.h"
#include "reports/analysis/communication.h"
#include "reports/analysis/critical_path.h"
#include "reports/analysis/diagnosis/finding.h"
#include "reports/analysis/efficiency.h"
#include "reports/analysis/hotspots.h"
#include "reports/analysis/mpi_variables.h"
#include "reports/analysis/path.h"
#include "reports/analysis/ranks.h"
#include "reports/analysis/region.h"
#include "reports/analysis/resources.h"
#include "reports/analysis/run_facts.h"
#include "reports/analysis/standstill.h"

namespace waitscope::analysis {

// All the regions that the program marked with one name, with the workers' time in them.
struct UserRegion {
  std::string name;
  TimeAccount time;
  Efficiency efficiency;
};

// Every figure that a report shows. Text, HTML and exports only lay them out.
struct Analysis {
  RunFacts run;
  TimeAccount time;
  std::array<Spread, kTimeClasses.size()> time_by_rank;
  Efficiency efficiency;
  std::string verdict;  // One sentence.
  std::vector<UserRegion> user_regions;
  Diagnosis diagnosis;
  Standstill standstill;
  std::optional<TraceFigures> trace;  // Only from a run with a whole trace.

  Code code;
  std::vector<Region> regions;  // In no order; those with no visits and no time are not shown.
  std::vector<Path> paths;
  Hotspots hotspots;

  std::vector<Rank> ranks;
  std::vector<RankGroup> groups;  // By first rank.
  double timeline_bin_s = 0;      // Time 0 is the beginning of the account.
  static constexpr std::size_t kTimelineBins = 128;

  Communication communication;
  MpiVariables mpi_variables;
  std::vector<NamedValue> counters;  // The job's totals.
  std::vector<NamedValue> derived;
  std::vector<std::string> estimated_counters;
  Io io;
  std::vector<LockWait> locks;
  Memory memory;
  Placement placement;

  const std::string& name_of(const Path& path) const;
  // The names from the root's child down to the path itself.
  std::vector<std::string_view> frames_of(Index path) const;
  // The regions that were entered, longest first.
  std::vector<Index> regions_by_time() const;
};

// The functions that a lane computed in, by their self time, largest first.
std::vector<Call> hottest_functions(const Analysis& analysis, const Lane& lane);

// Unpacks one rank at a time. Throws profile::FormatError if the profile makes no sense.
Analysis analyse(const profile::Profile& profile);

}  // namespace waitscope::analysis
