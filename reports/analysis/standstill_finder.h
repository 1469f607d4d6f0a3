#pragma once

#include <map>

#include "aggregator/profile/mpi_rows.h"
#include "reports/analysis/rank_data.h"
#include "reports/analysis/standstill.h"

namespace waitscope::analysis {

// Works out from the ranks' last snapshots where each one is, and who waits for whom.
class StandstillFinder {
 public:
  StandstillFinder(const Catalog& catalog, const Analysis& analysis)
      : catalog_(catalog), analysis_(analysis) {}

  void add(const RankData& rank);
  Standstill finish() const;

 private:
  struct Position {
    bool is_finished = false;
    bool is_held = false;  // It has long been in MPI, and none of its threads is working.
    Index region = kNone;
    double open_s = 0;
    std::uint64_t snapshot_unix_ns = 0;
    std::vector<profile::WaitingRow> waiting;
  };

  struct Members {
    std::uint32_t size = 0;
    std::vector<std::pair<std::uint32_t, std::uint64_t>> sequence_by_rank;
  };

  std::string doing(const Position& position, bool with_peers) const;
  std::string describe(std::uint32_t rank) const;
  std::vector<Whereabouts> group(bool only_held) const;
  std::vector<std::uint32_t> absent_from(const profile::WaitingRow& collective) const;
  std::vector<std::uint32_t> find_cycle() const;
  std::string explain(const Whereabouts& held) const;

  const Catalog& catalog_;
  const Analysis& analysis_;
  std::map<std::uint32_t, Position> positions_;
  std::map<Id, Members> communicators_;
};

}  // namespace waitscope::analysis
