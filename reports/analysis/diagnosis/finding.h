#pragma once

#include <string>
#include <vector>

#include "reports/analysis/code.h"

namespace waitscope::analysis {

// One root cause of lost time.
struct Finding {
  std::string kind;   // As in the JSON: "mpi-imbalance".
  std::string title;  // A few words: "Load imbalance in chemistry".
  double gain_s = 0;  // Wall time.

  Place cause;                       // Its function is kNone if the cause is not in the code.
  std::vector<std::uint32_t> ranks;  // On which the cause lies, rising.
  Index site = kNone;                // The region where the loss shows.

  // Whole sentences.
  std::string summary;
  std::string advice;
  std::vector<std::string> evidence;
};

struct RankShare {
  std::uint32_t rank = 0;
  double share = 0;
};

// An MPI site with waiting. Each list has the few largest shares of it, largest first.
struct WaitSite {
  Index region = kNone;
  double wait_s = 0;
  std::vector<RankShare> waiting;
  std::vector<RankShare> late;
};

// The time that one rank waited for another at a site.
struct Wait {
  Index region = kNone;
  std::uint32_t waiter = 0;
  std::uint32_t late = 0;
  double wait_s = 0;
};

// Each list has the largest first.
struct Diagnosis {
  std::vector<Finding> findings;
  std::vector<WaitSite> sites;
  std::vector<Wait> waits;  // Only the largest thousand.

  double noise_s = 0;  // Wall time in waits for which no function is in excess.
  std::string noise;   // A sentence on that; empty if it is negligible.
  Figure overhead_s;   // Wall time that the tool itself added.
};

}  // namespace waitscope::analysis
