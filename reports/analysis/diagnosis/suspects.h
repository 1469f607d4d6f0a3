#pragma once

#include <map>
#include <unordered_map>
#include <vector>

#include "reports/analysis/catalog.h"
#include "reports/analysis/diagnosis/tally.h"

namespace waitscope::analysis {

// Something that a late thread can have spent its time on.
struct Suspect {
  Index function = kNone;
  Index whole = kNone;  // The suspect that this function is inlined into, or else this one.
  Index node = kNone;   // In place of a function: a call or a wait, whose time is exact.
};

// Decides which function answers for a sample: the one that its author would change, not a library
// routine or a small helper, and not the driver that the compiler inlined it into.
class Suspects {
 public:
  // Compute that no sample saw: the thread was asleep, or sampling was off.
  static constexpr Index kUnseen = 0;

  Suspects(const profile::Tables& shared, Catalog& catalog, const Code& code);

  // `seconds` counts towards the choice of the function's line.
  Index of_sample(Index node, Id frame, double seconds = 0);
  Index of_node(Index node);

  std::size_t size() const { return suspects_.size(); }
  const Suspect& operator[](Index suspect) const { return suspects_[suspect]; }
  // The function, at its busiest line.
  Place place(Index suspect) const;
  // The sums for whole functions, largest first.
  Ranking ranked(const Tally& tally) const;

 private:
  struct Role {
    Index caller = kNone;
    bool has_several_callers = false;
    bool has_callees = false;
    bool is_driver = false;  // It leads to MPI calls or to parallel regions in other functions.
    bool holds_parallel_region = false;
  };

  struct Verdict {
    Place whole;
    Place part;
    Index suspect = kUnseen;
    double seconds = 0;
  };

  void learn_roles();
  Role& role(Index function);
  std::size_t depth_of_caller(Id frame);
  Verdict judge(Id frame, bool is_in_parallel_region);
  Index intern(Index whole_function, Index function);

  Catalog& catalog_;
  const Code& code_;
  std::unordered_map<Id, Id> callers_;
  std::vector<Role> roles_;  // By function.
  std::vector<Suspect> suspects_{{.whole = kUnseen}};
  std::map<std::pair<Index, Index>, Index> by_functions_;
  std::vector<Index> by_node_;
  std::unordered_map<Id, Verdict> verdicts_;
};

}  // namespace waitscope::analysis
