#include "reports/trace/replay/feed.h"

#include <algorithm>

namespace waitscope::trace {
namespace {

constexpr std::size_t kEventsInView = 1 << 19;  // Over all locations.

bool is_completion(const Event& event) {
  return event.type == EventType::kReceiveEnd || event.type == EventType::kCollectiveEnd;
}

bool is_post(const Event& event) {
  return event.type == EventType::kReceivePost || event.type == EventType::kCollectivePost;
}

Id request_key(std::uint32_t rank, const Event& event) {
  const bool is_receive =
      event.type == EventType::kReceivePost || event.type == EventType::kReceiveEnd;
  return combine(key_of(rank, is_receive), event.id);
}

}  // namespace

Feed::Feed(const Archive& archive, const ClockCorrections& corrections)
    : archive_(archive),
      corrections_(corrections),
      reader_(archive),
      batch_(std::clamp<std::size_t>(kEventsInView / archive.definitions().locations.size(), 256,
                                     8192)) {
  for (std::uint32_t i = 0; i < archive.definitions().locations.size(); ++i) {
    cursors_.push_back(new_cursor(i));
  }
}

Cursor Feed::new_cursor(std::uint32_t location) const {
  const std::uint32_t rank = archive_.definitions().locations[location].rank;
  return {location, rank < corrections_.size() ? std::span(corrections_[rank])
                                               : std::span<const ClockPoint>()};
}

const Event* Feed::load_until(std::uint32_t location, std::size_t ahead) {
  Cursor& cursor = cursors_[location];
  while (ahead >= cursor.size() && cursor.can_load()) {
    for (const Event& event : cursor.load(reader_, batch_)) {
      if (is_completion(event)) remember(archive_.definitions().locations[location].rank, event);
    }
  }
  return ahead < cursor.size() ? &cursor[ahead] : nullptr;
}

void Feed::remember(std::uint32_t rank, const Event& completion) {
  std::vector<Event>& known = completions_[request_key(rank, completion)];
  const auto place = std::ranges::lower_bound(known, completion.time, {}, &Event::time);
  if (place == known.end() || place->time != completion.time) known.insert(place, completion);
}

void Feed::forget(std::uint32_t rank, const Event& completion) {
  const Id key = request_key(rank, completion);
  std::vector<Event>* known = completions_.find(key);
  if (known == nullptr) return;
  known->erase(known->begin(), std::ranges::upper_bound(*known, completion.time, {}, &Event::time));
  if (known->empty()) completions_.erase(key);
}

const Event* Feed::find(std::uint32_t rank, const Event& post) {
  const std::vector<Event>* known = completions_.find(request_key(rank, post));
  if (known == nullptr) return nullptr;
  const auto found = std::ranges::lower_bound(*known, post.time, {}, &Event::time);
  return found == known->end() ? nullptr : &*found;
}

std::optional<Event> Feed::completion_of(std::uint32_t rank, Event post) {
  if (const Event* found = find(rank, post)) return *found;
  const Process& process = archive_.definitions().ranks[rank];
  bool sees_all = true;
  for (std::uint32_t i = 0; i < process.locations; ++i) {
    peek(process.first_location + i, batch_);
    sees_all = sees_all && !cursors_[process.first_location + i].can_load();
  }
  do {
    if (const Event* found = find(rank, post)) return *found;
  } while (!sees_all && scout_further(rank, post.time));
  return std::nullopt;
}

// Up to the next completion that lies far from its post. False at the rank's end.
bool Feed::scout_further(std::uint32_t rank, std::uint64_t since_ns) {
  if (!scouts_reader_) scouts_reader_.emplace(archive_);
  const auto [entry, is_new] = scouts_.try_emplace(rank);
  Scout& scout = entry->second;
  const Process& process = archive_.definitions().ranks[rank];
  for (std::uint32_t i = 0; is_new && i < process.locations; ++i) {
    scout.cursors.push_back(new_cursor(process.first_location + i));
  }
  while (true) {
    Cursor* first = nullptr;
    for (Cursor& cursor : scout.cursors) {
      for (;; cursor.advance(), ++scout.position) {
        while (cursor.size() == 0 && cursor.can_load()) cursor.load(*scouts_reader_, batch_);
        if (cursor.size() == 0 || is_post(cursor[0]) || is_completion(cursor[0])) break;
      }
      if (cursor.size() > 0 && (first == nullptr || cursor[0].time < (*first)[0].time)) {
        first = &cursor;
      }
    }
    if (first == nullptr) return false;
    const Event event = (*first)[0];
    first->advance();
    ++scout.position;
    const Id key = request_key(rank, event);
    Scout::Post& post = scout.posts[key];
    if (is_post(event)) {
      post = {first, scout.position};
      continue;
    }
    const bool is_far = post.cursor != first || scout.position - post.position >= batch_ / 2;
    scout.posts.erase(key);
    if (!is_far || event.time < since_ns) continue;
    remember(rank, event);
    return true;
  }
}

}  // namespace waitscope::trace
