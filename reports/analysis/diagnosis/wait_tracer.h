#pragma once

#include <map>
#include <vector>

#include "reports/analysis/diagnosis/inquiry.h"
#include "reports/analysis/diagnosis/wait_split.h"

namespace waitscope::analysis {

// Who waited at an MPI node, and for whom. Each list of shares adds up to 1 and rises by rank.
struct Parties {
  Amounts waiting;
  Amounts late;
  double mean_wait_s = 0;   // Of the waiting ranks,
  double extra_wait_s = 0;  // and how far it is above that of the late ones.
  double fixed_share = 0;   // Of the waiting, the part beyond what every party has.
  bool is_between_peers = false;
};

// A share of a node's waiting, and where it began.
struct Root {
  Index suspect = kNone;
  Index node = kNone;  // Where the first wait of the chain is.
  double share = 0;
  bool is_for_whole_run = false;  // If not, the late rank has no more of it in total.
  bool stands_for_all = false;    // The late ranks have more of everything.
};

class WaitTracer {
 public:
  WaitTracer(const Inquiry& inquiry, const WaitSplit& split) : inquiry_(inquiry), split_(split) {}

  const Parties& parties(Index node);
  // Their shares add up to 1 at most; the rest has no cause that can be shown.
  const std::vector<Root>& roots(Index node);
  bool waits_for_senders(Index node) const;

 private:
  Amounts late_ranks(Index node) const;
  bool holds_all_ranks(Index node) const;
  void trace_by_rank(Index node, std::vector<Root>& roots);
  void trace_by_mix(Index node, double share, std::vector<Root>& roots);

  const Inquiry& inquiry_;
  const WaitSplit& split_;
  std::map<Index, Parties> parties_;
  std::map<Index, std::vector<Root>> roots_;
  int depth_ = 0;
};

}  // namespace waitscope::analysis
