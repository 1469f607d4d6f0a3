#pragma once

#include <string>
#include <vector>

#include "reports/analysis/diagnosis/finding.h"
#include "reports/analysis/diagnosis/suspects.h"
#include "reports/analysis/rank_data.h"

namespace waitscope::analysis {

// Ranks, added in rising order.
class RankSet {
 public:
  void add(std::uint32_t rank);
  bool contains(std::uint32_t rank) const;
  void append_to(std::vector<std::uint32_t>& ranks) const;

 private:
  std::vector<std::pair<std::uint32_t, std::uint32_t>> runs_;  // First and last.
};

using Amounts = std::vector<std::pair<std::uint32_t, float>>;

// One node over the whole job, within the time account. What is "lost" includes the idle threads of
// a rank that is in MPI.
struct NodeEvidence {
  std::uint64_t visits = 0;
  std::uint64_t bytes = 0;
  double self_s = 0;
  double lost_s = 0;
  double wait_s = 0;
  double lost_waiting_s = 0;
  double runtime_s = 0;  // Of compute, the part that samples found in the OpenMP runtime.
  RankSet visitors;
  RankSet heavy_visitors;  // Those with a noticeable share of their time in it.
  Tally work;              // By suspect.

  Amounts waiting;                    // By rank, rising.
  Amounts waited_for;                 // By peer; a peer may come more than once.
  double receiving_s = 0;             // Of the time in `waited_for`.
  bool has_pairs = false;             // Evidence::waits says who waited for whom.
  std::vector<double> thread_wait_s;  // At a barrier, by thread number; negative if never there.
  Tally lock_holders;                 // Of a pthread lock: waiting by entry of Evidence::holders.
  std::map<Id, double> counters;      // By event.
};

// What a rank's primary thread did.
struct RankEvidence {
  Amounts suspects;    // Functions by processor time; the rest by wall time.
  float stretch = 1;   // Wall time over processor time, while computing.
  float window_s = 0;  // 0 for a rank with no figures.
};

// The busy threads of one host that are confined to the same cores.
struct CoreGroup {
  std::uint32_t cores = 0;
  std::uint32_t host_cores = 0;
  std::uint32_t threads = 0;
  double delay_s = 0;
  std::vector<std::uint32_t> ranks;
};

// Sorts them, and drops all but a thousand.
void keep_largest(std::vector<Wait>& waits);

// What the diagnosis keeps of each rank. The larger the job, the less it keeps of each.
class Evidence {
 public:
  Evidence(const profile::Profile& profile, Catalog& catalog, const Code& code);

  void add(const RankData& data, const Rank& rank);

  const profile::Tables& shared;
  Catalog& catalog;
  Suspects suspects;
  // The nodes of one OpenMP construct on all call paths count as the first of them, which `tree`
  // also has as parent and parallel region. Apart, each may have too few samples.
  std::vector<Index> counts_as;
  std::vector<Node> tree;
  std::vector<NodeEvidence> nodes;
  std::vector<RankEvidence> ranks;  // By position in the profile.
  std::vector<std::uint32_t> rank_numbers;
  std::vector<Wait> waits;  // The largest between pairs of ranks; `region` is still a node.
  Tally idle_during;        // Threads that no team used, by what the primary thread was doing.
  std::map<Index, RankSet> idle_ranks;
  std::map<Index, Index> serial_node;  // Where a suspect ran as a team of one, if it did.
  std::map<std::pair<Index, std::string>, CoreGroup> core_groups;  // By host and cores.
  std::vector<Place> holders;
  double sample_period_s = 0;
  double pushed_aside_s = 0;  // Compute time spent waiting for a core.
  double overhead_s = 0;      // Of the thread with the most events.
  double clock_reading_s = 0;

  // Null for a rank with no figures.
  const RankEvidence* find_rank(std::uint32_t number) const;

 private:
  void join_constructs();
  NodeEvidence& at(Index node) { return nodes[counts_as[node]]; }
  void add_measures(const RankData& data, const Rank& rank);
  void add_work(const RankData& data, const Rank& rank);
  void add_idle_threads(const RankData& data, const Rank& rank, const std::map<Index, Tally>& work);
  void add_messages(const RankData& data);
  void add_exact_waits(const RankData& data);
  void add_locks_and_counters(const RankData& data);
  void add_placement(const RankData& data, const Rank& rank);

  std::size_t most_per_rank_;
  bool weights_are_time_;
  bool waits_are_exact_;
};

}  // namespace waitscope::analysis
