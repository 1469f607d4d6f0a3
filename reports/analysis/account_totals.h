#pragma once

#include <unordered_map>

#include "reports/analysis/accounting.h"
#include "reports/analysis/lanes.h"

namespace waitscope::analysis {

// Sums the ranks' time accounts, for the job and for each user region.
class AccountTotals {
 public:
  explicit AccountTotals(Analysis& analysis)
      : analysis_(analysis), user_mpi_shares_(analysis.user_regions.size(), 1) {}

  void add(const RankData& data, const RankAccounts& accounts, std::vector<Lane>& lanes);
  void finish();

 private:
  Rank& add_rank(const RankData& data);

  Analysis& analysis_;
  double mpi_share_ = 1;
  std::vector<double> user_mpi_shares_;
  std::unordered_map<std::string, Index> hosts_;
};

}  // namespace waitscope::analysis
