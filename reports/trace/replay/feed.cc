#include "reports/trace/replay/feed.h"

#include <algorithm>

namespace waitscope::trace {
namespace {

// Over all locations. Each batch costs two switches between processes.
constexpr std::size_t kEventsInView = 1 << 20;

bool is_completion(const Event& event) {
  return event.type == EventType::kReceiveEnd || event.type == EventType::kCollectiveEnd ||
         event.type == EventType::kCancel;
}

bool is_post(const Event& event) {
  return event.type == EventType::kReceivePost || event.type == EventType::kCollectivePost;
}

Id request_key(const Event& event) {
  const bool is_collective =
      event.type == EventType::kCollectivePost || event.type == EventType::kCollectiveEnd;
  return combine(is_collective, event.id);
}

// In a field that a post has no use for: how many events later it completes, or 0 if unknown.
constexpr auto kDistance = &Event::received;

}  // namespace

Feed::Feed(const Archive& archive, const ClockCorrections& corrections)
    : archive_(archive),
      corrections_(corrections),
      reader_(archive),
      batch_(std::clamp<std::size_t>(kEventsInView / archive.definitions().locations.size(), 256,
                                     8192)),
      completions_(archive.definitions().ranks.size()) {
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
    // Ranks in step would all run out at once, and then none of the decoding would be done ahead.
    const std::size_t count =
        cursor.has_loaded() ? batch_ : batch_ / 2 + batch_ / 2 * location / cursors_.size();
    link_requests(archive_.definitions().locations[location].rank, cursor.load(reader_, count));
  }
  return ahead < cursor.size() ? &cursor[ahead] : nullptr;
}

void Feed::link_requests(std::uint32_t rank, std::span<Event> batch) {
  FlatMap<Event*> posts;
  for (Event& event : batch) {
    if (is_post(event)) posts[request_key(event)] = &event;
    if (!is_completion(event)) continue;
    const Id key = request_key(event);
    if (Event** post = posts.find(key)) {
      (*post)->*kDistance = &event - *post;
      posts.erase(key);
    } else {
      remember(rank, event);
    }
  }
}

void Feed::remember(std::uint32_t rank, const Event& completion) {
  std::vector<Event>& known = completions_[rank][request_key(completion)];
  const auto place = std::ranges::lower_bound(known, completion.time, {}, &Event::time);
  if (place == known.end() || place->time != completion.time) known.insert(place, completion);
}

void Feed::forget(std::uint32_t rank, const Event& completion) {
  const Id key = request_key(completion);
  std::vector<Event>* known = completions_[rank].find(key);
  if (known == nullptr) return;
  known->erase(known->begin(), std::ranges::upper_bound(*known, completion.time, {}, &Event::time));
  if (known->empty()) completions_[rank].erase(key);
}

const Event* Feed::find(std::uint32_t rank, const Event& post) {
  const std::vector<Event>* known = completions_[rank].find(request_key(post));
  if (known == nullptr) return nullptr;
  const auto found = std::ranges::lower_bound(*known, post.time, {}, &Event::time);
  return found == known->end() ? nullptr : &*found;
}

std::optional<Event> Feed::completion_of(std::uint32_t location, std::size_t ahead) {
  const Event post = cursors_[location][ahead];
  if (post.*kDistance != 0) return cursors_[location][ahead + post.*kDistance];
  const std::uint32_t rank = archive_.definitions().locations[location].rank;
  const Process& process = archive_.definitions().ranks[rank];
  bool sees_all = true;
  for (std::uint32_t i = 0; i < process.locations; ++i) {
    peek(process.first_location + i, ahead + batch_ / 2);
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
    const Id key = request_key(event);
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
