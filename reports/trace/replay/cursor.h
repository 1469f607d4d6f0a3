#pragma once

#include <algorithm>
#include <span>

#include "aggregator/trace/conventions.h"
#include "reports/trace/read/archive.h"

namespace waitscope::trace {

// The offset at `time`, rounded as the OTF2 library does. Outside the points it is constant.
std::int64_t offset_at(std::span<const ClockPoint> points, std::uint64_t time);

// A position in a location's events, and those after it that have been read.
class Cursor {
 public:
  Cursor(std::uint32_t location, std::span<const ClockPoint> corrections)
      : location_(location), corrections_(corrections) {}

  std::size_t size() const { return events_.size() - at_; }
  const Event& operator[](std::size_t ahead) const { return events_[at_ + ahead]; }
  void advance() { ++at_; }
  // With many locations, the next events have long left the cache when their turn comes.
  void prefetch() const {
    for (std::size_t i = 0; i < std::min<std::size_t>(size(), 16); ++i)
      __builtin_prefetch(&events_[at_ + i]);
  }
  bool has_loaded() const { return !events_.empty(); }
  bool can_load() const { return has_more_; }

  // Gives the new events, and may move the others.
  std::span<Event> load(EventReader& reader, std::size_t count);

 private:
  std::uint32_t location_;
  std::span<const ClockPoint> corrections_;
  std::vector<Event> events_;
  std::size_t at_ = 0;
  bool has_more_ = true;
};

}  // namespace waitscope::trace
