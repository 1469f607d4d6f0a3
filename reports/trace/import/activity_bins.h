#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "aggregator/profile/region_kind.h"

namespace waitscope::trace {

// A thread's timeline, in bins that double in width whenever they run out. The length that an
// archive states for itself is not relied on.
class ActivityBins {
 public:
  using Bin = std::array<std::uint64_t, profile::kActivityCount>;

  // Each stretch begins no earlier than the last one did.
  void add(profile::Activity activity, std::uint64_t from_ns, std::uint64_t length_ns) {
    if (from_ns + length_ns < last_bin_end_ns_) {
      bins_.back()[static_cast<std::size_t>(activity)] += length_ns;
    } else {
      spread(activity, from_ns, from_ns + length_ns);
    }
  }

  // For when the last stretch turns out to have been something else.
  void relabel_last(profile::Activity from, profile::Activity to, std::uint64_t length_ns);

  std::uint64_t width_ns() const { return width_ns_; }
  // The first begins with the first stretch.
  std::uint64_t begin_ns() const { return begin_ns_; }
  const std::vector<Bin>& bins() const { return bins_; }

 private:
  void spread(profile::Activity activity, std::uint64_t from_ns, std::uint64_t to_ns);
  void halve();

  std::vector<Bin> bins_;
  std::uint64_t begin_ns_ = 0;
  std::uint64_t width_ns_ = 1;
  std::uint64_t last_bin_end_ns_ = 0;
};

}  // namespace waitscope::trace
