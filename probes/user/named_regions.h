#pragma once

#include <cstring>
#include <string_view>

#include "aggregator/record/id_table.h"
#include "aggregator/record/per_thread.h"
#include "probes/user/marks.h"

namespace waitscope::user {

struct NamedRegion : Marked {
  bool is_excluded;
  Relaxed<std::uint64_t> unended;  // Begins less ends.
};

// Whether the interface in use lets regions overlap.
enum class Overlap { kIsMistake, kIsAllowed };

// Names are told apart by content on every call, since programs build them in buffers that they
// reuse. id_of would take a multiplication for each letter.
[[gnu::always_inline]] inline Id key_of(std::string_view name) {
  const auto word_at = [&]<typename Word>(Word word, std::size_t at) -> std::uint64_t {
    std::memcpy(&word, name.data() + at, sizeof word);
    return word;
  };
  const auto mix = [](Id key, std::uint64_t word) {
    const auto product = static_cast<unsigned __int128>(key ^ word) * 0x9e3779b97f4a7c15;
    return static_cast<Id>(product) ^ static_cast<Id>(product >> 64);
  };
  const std::size_t size = name.size();
  Id key = size * 0xbf58476d1ce4e5b9;
  if (size >= 8) {
    for (std::size_t at = 0; at + 8 < size; at += 8) key = mix(key, word_at(0UL, at));
    return key ^ word_at(0UL, size - 8);
  }
  if (size >= 4) return key ^ (word_at(0U, 0) << 32 | word_at(0U, size - 4));
  for (std::size_t at = 0; at < size; ++at) key ^= word_at(std::uint8_t{}, at) << 8 * at;
  return key;
}

// One thread's user regions.
class NamedRegions {
 public:
  static constexpr std::size_t kMostNames = 10'000;
  static constexpr std::size_t kMostNameBytes = 64 << 10;

  [[gnu::always_inline]] NamedRegion& named(Thread& thread, std::string_view name) {
    const Id key = key_of(name);
    NamedRegion* known = regions_.find(key);
    return known != nullptr ? *known : add(thread, key, name);
  }

  [[gnu::always_inline]] void begin(Thread& thread, NamedRegion& what, record::CallPoint call) {
    if (what.is_excluded) return;
    marks.close_ended(thread);
    what.unended.add(1);
    marks.open(thread, {&thread.node_at(*what.region, call), &what, call.address});
  }

  [[gnu::always_inline]] void end(Thread& thread, NamedRegion& what, Ticks now, Overlap overlap) {
    const Mark* mark = marks.innermost(thread);
    if (mark == nullptr || mark->what != &what || mark->has_ended || what.too_deep > 0)
        [[unlikely]] {
      return end_slowly(thread, what, now, overlap);
    }
    what.unended.add(-1);
    thread.leave(now);
  }

  // Any thread may call this.
  void note_unended() const;

  Marks marks;

 private:
  NamedRegion& add(Thread& thread, Id key, std::string_view name);
  void end_slowly(Thread& thread, NamedRegion& what, Ticks now, Overlap overlap);

  static constexpr record::Region kOthers{record::RegionKind::kUser, "(other regions)"};

  record::IdTable<NamedRegion> regions_;
  NamedRegion others_{{&kOthers}};
};

using ThreadRegions = record::PerThread<NamedRegions>;

}  // namespace waitscope::user
