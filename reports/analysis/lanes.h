#pragma once

#include <vector>

#include "reports/analysis/analysis.h"

namespace waitscope::analysis {

// Sorts a lane's paths and lines, and sums the cells that are for the same one.
void sort_cells(Lane& lane);

// Gathers the ranks' lanes into Analysis::groups, in memory that does not grow with the job.
class Grouping {
 public:
  Grouping(std::size_t rank_count, Analysis& analysis);

  // For the last of Analysis::ranks.
  void add(std::vector<Lane> lanes);
  void finish();

 private:
  struct Candidate {
    Index position;  // In Analysis::ranks.
    double key;
    std::vector<Lane> lanes;
  };

  void join(RankGroup& group, Candidate rank) const;

  Analysis& analysis_;
  std::size_t rank_count_;
  std::vector<RankGroup> ranges_;
  std::uint32_t most_lanes_;
  std::vector<Candidate> busiest_;
  std::vector<Candidate> idlest_;
};

}  // namespace waitscope::analysis
