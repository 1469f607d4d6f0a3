#pragma once

#include <array>
#include <map>
#include <vector>

#include "reports/analysis/rank_data.h"

namespace waitscope::analysis {

// What the sampled instances of a node's collectives say.
struct CollectiveSample {
  double weight = 0;      // The calls that the sample stands for; 0 if there is none.
  double transfer_s = 0;  // Per call.
  std::uint32_t members = 0;
  std::map<std::uint32_t, double> caused_s;  // Waiting, by the rank that came last.
};

// Splits the time of MPI calls into waiting and transfer. A call's time is exact; its transfer time
// is that of the last rank to reach a collective, or what other messages of its size took.
// Where a trace has shown the waits, they replace those estimates.
class WaitSplit {
 public:
  WaitSplit(const profile::Profile& profile, const Catalog& catalog);

  void split(RankData& data);
  const CollectiveSample& collective(Index node) const { return collectives_[node]; }

 private:
  static constexpr std::size_t kSizeClasses = 65;

  void sample_collectives(const profile::Profile& profile);
  void measure_transfers(const profile::Tables& shared);
  void split_collectives(RankData& data) const;
  void split_messages(RankData& data) const;
  void split_polls(RankData& data) const;
  void take_exact_waits(RankData& data);

  const Catalog& catalog_;
  bool is_exact_;
  std::vector<CollectiveSample> collectives_;  // By node.
  std::array<double, kSizeClasses> seconds_per_byte_{};
};

}  // namespace waitscope::analysis
