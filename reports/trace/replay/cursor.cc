#include "reports/trace/replay/cursor.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace waitscope::trace {

std::int64_t offset_at(std::span<const ClockPoint> points, std::uint64_t time) {
  if (points.empty()) return 0;
  const auto next = std::ranges::lower_bound(points, time, {}, &ClockPoint::time);
  if (next == points.begin()) return next->offset;
  const ClockPoint& last = next[-1];
  if (next == points.end()) return last.offset;
  const double slope =
      static_cast<double>(next->offset - last.offset) / static_cast<double>(next->time - last.time);
  return last.offset + std::llrint(slope * static_cast<double>(time - last.time));
}

std::span<Event> Cursor::load(EventReader& reader, std::size_t count) {
  events_.erase(events_.begin(),
                events_.begin() + static_cast<std::ptrdiff_t>(std::exchange(at_, 0)));
  const std::size_t known = events_.size();
  has_more_ = reader.read(location_, count, events_);
  const std::span<Event> fresh = std::span(events_).subspan(known);
  if (corrections_.empty()) return fresh;
  for (Event& event : fresh) {
    const std::int64_t offset = offset_at(corrections_, event.time);
    event.time += offset;
    if (event.type == EventType::kFlush) event.id += offset;
  }
  return fresh;
}

}  // namespace waitscope::trace
