#pragma once

#include <span>
#include <vector>

#include "aggregator/profile/profile.h"
#include "aggregator/profile/rank_rows.h"
#include "reports/analysis/catalog.h"

namespace waitscope::analysis {

// A profile::MeasureRow, resolved.
struct Measure {
  Index node = 0;
  std::uint64_t visits = 0;
  double self_s = 0;
  double account_s = 0;        // The part of self_s inside the time account.
  double wait_s = 0;           // The part of account_s that an MPI call spent waiting.
  double runtime_s = 0;        // The part of account_s that samples show to be OpenMP's overhead.
  double off_processor_s = 0;  // The part of self_s that is compute, but asleep or pushed aside.
  double shortest_s = 0;
  double longest_s = 0;
  std::uint64_t bytes_sent = 0;
  std::uint64_t bytes_received = 0;
};

struct ThreadData {
  profile::ThreadRow row;
  std::vector<Measure> measures;  // Sorted by node.

  const Measure* find(Index node) const;
  std::size_t end_of_subtree(const Node& node) const;  // A position in `measures`.
  // An OpenMP worker outside every region is not part of the call tree.
  bool is_idle_in(Index node) const {
    return node == 0 && row.role == profile::ThreadRole::kOpenMpWorker;
  }
};

// One rank, unpacked. The wait for the last rank to reach MPI_Finalize is in the primary thread's
// measure of that call, with its wait_s set.
struct RankData {
  RankData(const profile::PackedRank& packed, const Catalog& catalog, double last_arrival_s);

  std::uint32_t rank = 0;
  profile::Tables tables;
  profile::RankRow row;
  double window_s = 0;  // From the beginning of the account to this rank's own end.
  double finalize_wait_s = 0;
  std::vector<ThreadData> threads;  // By number.

  std::vector<profile::DetailRow> details;

  // Null if there is none.
  const ThreadData* find_thread(std::uint32_t number) const;
};

// The time that a measure spent waiting for another thread or rank.
double waiting_s(const Node& node, const Measure& measure);

}  // namespace waitscope::analysis
