#pragma once

#include <functional>
#include <vector>

#include "reports/analysis/diagnosis/evidence.h"

// The two ways to tell what late threads did more of than those that waited for them.
namespace waitscope::analysis {

struct Excess {
  Index suspect = kNone;
  double extra_s = 0;
  double late_s = 0;  // Its whole time on the late side.
};

// Compares the mean of the late ranks with that of the waiting ones, each weighted by shares that
// add up to 1. It finds what is in excess for the whole run. Largest first.
std::vector<Excess> excess_by_rank(const Evidence& evidence, const Amounts& late,
                                   const Amounts& waiting);

// Samples by how long their thread was held next. They also find an excess that moves about.
class LeadUps {
 public:
  struct Group {
    Tally seconds;
    double samples = 0;

    void add(const Group& other);
  };

  explicit LeadUps(Evidence& evidence);

  // What led up to waits at `node` of `threshold_s` or more.
  Group before_waits(Index node, double threshold_s) const;
  // What led up to the same calls, when they took less.
  Group before_no_waits(Index node, double threshold_s) const;
  // What led up to any first call that `is_wanted`, when it took less.
  Group before_quick(const std::function<bool(Index)>& is_wanted, double threshold_s) const;

  // For whole suspects, the share of their samples whose next MPI call `is_wanted`.
  Tally share_before(const std::function<bool(Index)>& is_wanted) const;

 private:
  struct Entry {
    Index first_call;
    Index longest_call;
    double duration_s;
    Group group;
  };

  const Evidence& evidence_;
  std::vector<Entry> entries_;
};

// What makes up significantly more of the late group than of the waiting one. Largest first.
std::vector<Excess> excess_by_mix(const Suspects& suspects, const LeadUps::Group& late,
                                  const LeadUps::Group& waiting);

}  // namespace waitscope::analysis
