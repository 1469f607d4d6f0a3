#pragma once

#include <cstdint>
#include <set>

namespace waitscope::papi {

// The descriptors that PAPI opens for one thread. A program may close them, as with closefrom, and
// get their numbers for its own files, which PAPI would then read and close.
class PerfDescriptors {
 public:
  // Before PAPI opens them.
  PerfDescriptors();
  // After that. It also keeps them from the programs that this one starts.
  void adopt_new_ones();

  bool are_intact() const;

 private:
  std::set<int> earlier_;
  int first_ = -1;
  std::uint64_t first_id_ = 0;
};

}  // namespace waitscope::papi
