#include "reports/trace/import/activity_bins.h"

#include <algorithm>

namespace waitscope::trace {
namespace {

// At least half are in use, which is finer than the report's timeline.
constexpr std::size_t kMostBins = 512;

}  // namespace

void ActivityBins::spread(profile::Activity activity, std::uint64_t from_ns, std::uint64_t to_ns) {
  if (bins_.empty()) begin_ns_ = from_ns;
  std::uint64_t at = std::max(from_ns, begin_ns_) - begin_ns_;
  const std::uint64_t end = std::max(to_ns, begin_ns_) - begin_ns_;
  while (end / width_ns_ >= kMostBins) halve();
  bins_.resize(std::max<std::size_t>(bins_.size(), end / width_ns_ + 1));
  while (at < end) {
    const std::uint64_t part = std::min(end - at, width_ns_ - at % width_ns_);
    bins_[at / width_ns_][static_cast<std::size_t>(activity)] += part;
    at += part;
  }
  last_bin_end_ns_ = begin_ns_ + bins_.size() * width_ns_;
}

void ActivityBins::relabel_last(profile::Activity from, profile::Activity to,
                                std::uint64_t length_ns) {
  for (auto bin = bins_.rbegin(); bin != bins_.rend() && length_ns > 0; ++bin) {
    const std::uint64_t part = std::min(length_ns, (*bin)[static_cast<std::size_t>(from)]);
    (*bin)[static_cast<std::size_t>(from)] -= part;
    (*bin)[static_cast<std::size_t>(to)] += part;
    length_ns -= part;
  }
}

void ActivityBins::halve() {
  std::vector<Bin> wider((bins_.size() + 1) / 2);
  for (std::size_t bin = 0; bin < bins_.size(); ++bin) {
    for (std::size_t i = 0; i < profile::kActivityCount; ++i) wider[bin / 2][i] += bins_[bin][i];
  }
  bins_ = std::move(wider);
  width_ns_ *= 2;
}

}  // namespace waitscope::trace
