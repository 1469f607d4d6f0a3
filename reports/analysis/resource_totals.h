#pragma once

#include <unordered_map>

#include "reports/analysis/rank_data.h"

namespace waitscope::analysis {

// Sums the ranks' files, locks and heap paths into the analysis.
class ResourceTotals {
 public:
  ResourceTotals(Catalog& catalog, Analysis& analysis) : catalog_(catalog), analysis_(analysis) {}

  void add(const RankData& rank);
  void finish();

 private:
  void add_io(const RankData& rank);
  void add_locks(const RankData& rank);
  void add_heap(const RankData& rank);
  Index region_of(Id node) const { return catalog_.nodes()[catalog_.find_node(node)].region; }

  Catalog& catalog_;
  Analysis& analysis_;
  std::unordered_map<Id, Index> files_;
  std::unordered_map<Id, Index> io_sites_;
  std::unordered_map<Id, Index> locks_;
  std::unordered_map<Id, Index> heap_paths_;
};

}  // namespace waitscope::analysis
