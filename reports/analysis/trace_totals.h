#pragma once

#include <optional>
#include <tuple>

#include "reports/analysis/stretch_namer.h"

namespace waitscope::analysis {

// Makes Analysis::trace, if the profile has the results of a replay.
class TraceTotals {
 public:
  TraceTotals(const profile::Tables& shared, Catalog& catalog, Analysis& analysis);

  // After its samples have been placed.
  void add(const RankData& rank);
  // After the paths have their totals.
  void finish();

 private:
  enum class PartKind : std::uint8_t { kFunction, kRegion, kOffProcessor, kRuntime, kUnnamed };
  // With a function, a region, or for kUnnamed the enclosing region and the next one.
  using PartKey = std::tuple<PartKind, Index, Index>;

  // By thread and node: of its time outside waits, the shares that are not the program's own.
  using HiddenShares = std::map<std::pair<std::uint32_t, Index>, TimeAccount>;

  HiddenShares hidden_shares(const RankData& rank) const;
  void add_critical_time(const RankData& rank, const profile::CriticalRow& row,
                         const HiddenShares& hidden);
  PartKey key_of_stretch(Id node, Id next) const;
  PartKey key_of_path(Index path) const;
  std::string name_of(const PartKey& key) const;
  double above_mean(double critical_s, double busy_s) const;
  void list_parts(CriticalPath& path) const;
  void list_regions(CriticalPath& path) const;
  void list_segments(CriticalPath& path) const;
  void add_notices() const;

  const profile::Tables& shared_;
  Catalog& catalog_;
  Analysis& analysis_;
  std::vector<profile::StretchRow> stretches_;
  std::optional<StretchNamer> namer_;
  std::map<PartKey, Tally> parts_;  // Seconds by path.
  Tally ranks_;
  Tally unpaired_;  // By region.
};

}  // namespace waitscope::analysis
