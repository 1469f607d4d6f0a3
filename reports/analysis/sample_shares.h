#pragma once

#include <span>

#include "aggregator/profile/sample_rows.h"
#include "reports/analysis/rank_data.h"

namespace waitscope::analysis {

// Puts a thread's time into the call tree. Each node's exact compute time, less its part of the
// time off the processor, is shared out by the node's own samples, so the tree's times add up.
class SampleShares {
 public:
  SampleShares(const profile::Tables& shared, Catalog& catalog, Analysis& analysis);

  // Gives a lane with paths and lines for each thread, and sets the measures' runtime_s and
  // off_processor_s.
  std::vector<Lane> place(RankData& rank);

 private:
  struct NodeSamples;
  class ThreadPlacer;

  Catalog& catalog_;
  Analysis& analysis_;
  bool is_timer_;
  double period_s_;
};

}  // namespace waitscope::analysis
