// A controlled logical clock. A replay moves a rank's clock forward wherever an effect would come
// before its cause. Those jumps become offsets, and the next replay checks them.

#include <algorithm>

#include "reports/trace/replay/replayer.h"

namespace waitscope::trace {
namespace {

using Points = std::vector<ClockPoint>;

constexpr int kMostRounds = 12;
// In these, jumps are spread over the time before them, so that an offset or a drift distorts no
// single call. That moves sends too, which the later rounds mend with exact steps.
constexpr int kSmoothRounds = 2;
constexpr std::size_t kMostSmoothPoints = 64;

Points as_slopes(const Points& jumps) {
  Points points;
  const std::size_t stride = jumps.size() / kMostSmoothPoints + 1;
  for (std::size_t i = (jumps.size() - 1) % stride; i < jumps.size(); i += stride) {
    points.push_back(jumps[i]);
  }
  return points;
}

Points as_steps(const Points& jumps) {
  Points points;
  for (const ClockPoint& jump : jumps) {
    if (jump.time > 0 && (points.empty() || points.back().time < jump.time - 1)) {
      points.push_back({jump.time - 1, points.empty() ? 0 : points.back().offset});
    }
    points.push_back(jump);
  }
  return points;
}

// The first time as written that `known` takes to `corrected` or later.
std::uint64_t uncorrected(const Points& known, std::uint64_t corrected) {
  std::uint64_t low = 0, high = corrected;
  while (low < high) {
    const std::uint64_t middle = low + (high - low) / 2;
    if (middle + offset_at(known, middle) < corrected) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

Points sum_of(const Points& first, const Points& second) {
  std::vector<std::uint64_t> times;
  for (const ClockPoint& point : first) times.push_back(point.time);
  for (const ClockPoint& point : second) times.push_back(point.time);
  std::ranges::sort(times);
  times.erase(std::ranges::unique(times).begin(), times.end());
  Points sum;
  for (const std::uint64_t time : times) {
    sum.push_back({time, offset_at(first, time) + offset_at(second, time)});
  }
  return sum;
}

// The OTF2 library goes on along the first and the last slope, and needs two points.
void flatten_ends(Points& points) {
  if (points.empty()) return;
  points.push_back({points.back().time + 1, points.back().offset});
  const ClockPoint first = points.front();
  if (first.time > 0) points.insert(points.begin(), {first.time - 1, first.offset});
}

}  // namespace

ClockCorrections clock_corrections(const Archive& archive) {
  ReplayOptions options;
  for (int round = 0; round < kMostRounds && archive.definitions().ranks.size() > 1; ++round) {
    ClockCorrections jumps;
    std::vector<bool> are_thinned;
    {
      Replayer replayer(archive, options);
      replayer.run("Checking the trace's clocks");
      jumps = replayer.stage().shifts;
      are_thinned = replayer.stage().shifts_are_thinned;
    }
    if (jumps.empty()) break;
    options.corrections.resize(jumps.size());
    for (std::size_t rank = 0; rank < jumps.size(); ++rank) {
      if (jumps[rank].empty()) continue;
      Points& known = options.corrections[rank];
      for (ClockPoint& jump : jumps[rank]) jump.time = uncorrected(known, jump.time);
      const bool is_smooth = round < kSmoothRounds || are_thinned[rank];
      known = sum_of(known, is_smooth ? as_slopes(jumps[rank]) : as_steps(jumps[rank]));
    }
  }
  for (Points& points : options.corrections) flatten_ends(points);
  return options.corrections;
}

}  // namespace waitscope::trace
