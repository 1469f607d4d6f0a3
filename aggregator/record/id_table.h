#pragma once

#include <array>

#include "aggregator/record/arena.h"
#include "support/id.h"
#include "support/relaxed.h"

namespace waitscope::record {

// Values by a 64-bit key, in an arena. They never move. One thread finds and adds; any thread may
// call for_each meanwhile, so members that change after add() must be Relaxed.
template <typename Value>
class IdTable {
 public:
  IdTable() = default;
  IdTable(const IdTable&) = delete;

  Value* find(Id id) const {
    Entry* entry = buckets_[index(id)];
    while (entry != nullptr && entry->id != id) entry = entry->same_bucket;
    return entry == nullptr ? nullptr : &entry->value;
  }

  // Adds a key that is not there yet, with a value made from `args`. Null if memory is refused.
  template <typename... Args>
  [[gnu::noinline]] Value* add(Arena& arena, Need need, Id id, Args&&... args) {
    void* memory = arena.allocate(sizeof(Entry), need);
    if (memory == nullptr) return nullptr;
    if (++size_ > bucket_count()) grow(arena);
    auto* entry = new (memory)
        Entry{Value{static_cast<Args&&>(args)...}, id, buckets_[index(id)], newest_.get()};
    buckets_[index(id)] = entry;
    newest_.publish(entry);
    return &entry->value;
  }

  Value* find_or_add(Arena& arena, Need need, Id id) {
    Value* value = find(id);
    return value != nullptr ? value : add(arena, need, id);
  }

  // Calls visit(id, value), newest first.
  template <typename Visit>
  void for_each(Visit visit) const {
    for (Entry* entry = newest_.acquire(); entry != nullptr; entry = entry->older) {
      visit(entry->id, entry->value);
    }
  }

  std::size_t size() const { return size_; }

 private:
  struct Entry {
    Value value;
    Id id;
    Entry* same_bucket;
    Entry* older;
  };

  std::size_t bucket_count() const { return std::size_t{1} << (64 - shift_); }
  std::size_t index(Id id) const { return (id * 0x9e3779b97f4a7c15) >> shift_; }

  void grow(Arena& arena) {
    void* memory = arena.allocate(4 * bucket_count() * sizeof(Entry*), Need::kSite);
    if (memory == nullptr) return;
    buckets_ = static_cast<Entry**>(memory);
    shift_ -= 2;
    for (Entry* entry = newest_.get(); entry != nullptr; entry = entry->older) {
      entry->same_bucket = buckets_[index(entry->id)];
      buckets_[index(entry->id)] = entry;
    }
  }

  std::array<Entry*, 16> first_buckets_{};
  Entry** buckets_ = first_buckets_.data();
  unsigned shift_ = 60;
  std::size_t size_ = 0;
  Relaxed<Entry*> newest_;
};

}  // namespace waitscope::record
