#pragma once

#include <memory>

#include "reports/analysis/diagnosis/finding.h"
#include "reports/analysis/rank_data.h"

namespace waitscope::analysis {

// Sees each rank once, in rising order, and then says what loses time and why.
class Diagnoser {
 public:
  Diagnoser(const profile::Profile& profile, Catalog& catalog, const Analysis& analysis);
  ~Diagnoser();

  // Sets Measure::wait_s for the rank's MPI calls.
  void split_waits(RankData& data);
  // After the rank's account has been made.
  void add_rank(const RankData& data, const Rank& rank);
  // After the rest of the analysis has been made.
  Diagnosis finish(const Analysis& analysis);

 private:
  struct Parts;

  std::unique_ptr<Parts> parts_;
};

}  // namespace waitscope::analysis
