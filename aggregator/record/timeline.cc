#include "aggregator/record/timeline.h"

#include <sched.h>

namespace waitscope::record {

ActivityTicks Timeline::totals(std::size_t bin) const {
  ActivityTicks totals;
  for (std::size_t i = 0; i < totals.size(); ++i) totals[i] = totals_[bin][i].acquire();
  return totals;
}

void Timeline::append(const ActivityTicks& totals) {
  for (std::size_t i = 0; i < totals.size(); ++i) totals_[size()][i].publish(totals[i]);
  count_.add(1);
}

void Timeline::merge_pairs() {
  const std::size_t pairs = size() / 2;
  count_.set(0);
  for (std::size_t pair = 0; pair < pairs; ++pair) append(totals(2 * pair + 1));
  width_.add(width());
}

void Timeline::copy_from(const Timeline& other) {
  // Bounded, since the owner may have been stopped for good in the middle of a change.
  for (int attempt = 0; attempt < 100; ++attempt) {
    const std::uint64_t version = other.version_.acquire();
    origin_ = other.origin_;
    width_.set(other.width());
    count_.set(0);
    for (std::size_t bin = 0, count = other.size(); bin < count; ++bin) append(other.totals(bin));
    if (version % 2 == 0 && version == other.version_.get()) return;
    sched_yield();
  }
}

}  // namespace waitscope::record
