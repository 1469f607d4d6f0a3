#pragma once

#include <array>

#include "aggregator/profile/region_kind.h"
#include "support/clock.h"
#include "support/relaxed.h"

namespace waitscope::record {

using ActivityTicks = std::array<std::int64_t, profile::kActivityCount>;

// A thread's running totals by activity at evenly spaced instants. When they run out, every other
// one is dropped, which merges the bins in pairs.
class Timeline {
 public:
  static constexpr std::size_t kBins = 128;

  explicit Timeline(Ticks origin) : origin_(origin) {}

  Ticks next_boundary() const { return boundary(count_.get()); }
  Ticks boundary(std::size_t bin) const { return origin_ + (bin + 1) * width(); }
  Ticks width() const { return width_.get(); }
  std::size_t size() const { return count_.get(); }
  ActivityTicks totals(std::size_t bin) const;

  // Closes the bins that end by `now`. totals_at(instant) gives the running totals at an instant.
  template <typename TotalsAt>
  void advance(Ticks now, TotalsAt totals_at) {
    version_.add(1);
    while (now >= origin_ + kBins * width()) merge_pairs();
    while (next_boundary() <= now) append(totals_at(next_boundary()));
    version_.publish(version_.get() + 1);
  }

  // Any thread may call this.
  void copy_from(const Timeline& other);

 private:
  void merge_pairs();
  void append(const ActivityTicks& totals);

  Ticks origin_;
  Relaxed<Ticks> width_{1 << 21};
  Relaxed<std::size_t> count_;
  Relaxed<std::uint64_t> version_;  // Odd during a change.
  std::array<std::array<Relaxed<std::int64_t>, profile::kActivityCount>, kBins> totals_;
};

}  // namespace waitscope::record
