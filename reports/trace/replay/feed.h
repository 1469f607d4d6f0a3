#pragma once

#include <map>
#include <optional>

#include "reports/trace/replay/cursor.h"
#include "reports/trace/replay/flat_map.h"

namespace waitscope::trace {

// The events of all locations, with a view ahead. What a receive or a collective was is written
// only where it completes, but its place in the order is where it was posted.
class Feed {
 public:
  Feed(const Archive& archive, const ClockCorrections& corrections);

  // Null past the end. It stays valid until the next call but for advance().
  const Event* peek(std::uint32_t location, std::size_t ahead = 0) {
    const Cursor& cursor = cursors_[location];
    return ahead < cursor.size() ? &cursor[ahead] : load_until(location, ahead);
  }
  void advance(std::uint32_t location) { cursors_[location].advance(); }
  void prefetch(std::uint32_t location) const { cursors_[location].prefetch(); }

  // The event that completes or cancels the kReceivePost or kCollectivePost that peek() has given.
  std::optional<Event> completion_of(std::uint32_t location, std::size_t ahead = 0);
  // To be called for each such event once it has been replayed.
  void forget(std::uint32_t rank, const Event& completion);

  std::uint64_t records() const { return reader_.records(); }

 private:
  // Reads a rank a second time, for the requests that stay open beyond the view.
  struct Scout {
    struct Post {
      const Cursor* cursor = nullptr;
      std::uint64_t position = 0;
    };
    std::vector<Cursor> cursors;
    FlatMap<Post> posts;
    std::uint64_t position = 0;
  };

  Cursor new_cursor(std::uint32_t location) const;
  const Event* load_until(std::uint32_t location, std::size_t ahead);
  void link_requests(std::uint32_t rank, std::span<Event> batch);
  void remember(std::uint32_t rank, const Event& completion);
  const Event* find(std::uint32_t rank, const Event& post);
  bool scout_further(std::uint32_t rank, std::uint64_t since_ns);

  const Archive& archive_;
  const ClockCorrections& corrections_;
  EventReader reader_;
  std::size_t batch_;
  std::vector<Cursor> cursors_;
  // By rank, those that were not read with their posts. Some tools use a request's id again.
  std::vector<FlatMap<std::vector<Event>>> completions_;
  std::optional<EventReader> scouts_reader_;
  std::map<std::uint32_t, Scout> scouts_;
};

}  // namespace waitscope::trace
