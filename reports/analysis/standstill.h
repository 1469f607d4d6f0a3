#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "reports/analysis/figure.h"

namespace waitscope::analysis {

// Ranks that were in the same place at their last snapshots.
struct Whereabouts {
  std::vector<std::uint32_t> ranks;
  std::string doing;  // "in MPI_Recv (halo.c:31)", "computing".
  Figure least_s;     // How long they had been there.
  Figure most_s;
};

// Where a run that has not ended stands. Empty for a complete run.
struct Standstill {
  std::vector<Whereabouts> places;  // By first rank.
  std::vector<std::string> waits;   // Sentences on the long waits and who holds them up.
  std::uint64_t oldest_snapshot_unix_ns = 0;
  std::uint64_t newest_snapshot_unix_ns = 0;
};

}  // namespace waitscope::analysis
