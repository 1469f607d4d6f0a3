#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "aggregator/record/arena.h"
#include "aggregator/record/node.h"

namespace waitscope::record {

// A word on the stack, and the value that it holds on one call path.
struct Slot {
  const std::uintptr_t* place;
  std::uintptr_t value;

  [[gnu::no_sanitize_address]] std::uintptr_t read() const { return *place; }
};

// Slots are compared two at a time in vector registers, which is three times as quick.
struct SlotPair {
  using Words = std::uintptr_t __attribute__((vector_size(16)));

  Words values;
  std::array<const std::uintptr_t*, 2> places;

  Slot operator[](std::size_t i) const { return {places[i], values[i]}; }
  [[gnu::always_inline]] Words difference() const {
    return Words{(*this)[0].read(), (*this)[1].read()} ^ values;
  }
};

// What is known at an event without unwinding.
struct Key {
  const void* address;
  const void* stack;
  const void* context;
  const Region* region;

  bool operator==(const Key&) const = default;
};

// Finds nodes by what is at hand at an event. An entry holds for a call path as long as its slots,
// the return addresses on the stack, still have their values.
class KeyCache {
 public:
  struct alignas(SlotPair) Entry {
    Key key;
    Node* node;
    Entry* same_bucket;
    std::size_t pair_count;

    std::span<const SlotPair> pairs() const {
      return {reinterpret_cast<const SlotPair*>(this + 1), pair_count};
    }

    [[gnu::always_inline]] bool slots_match() const {
      SlotPair::Words difference{};
      for (const SlotPair& pair : pairs()) difference |= pair.difference();
      return (difference[0] | difference[1]) == 0;
    }

    // The innermost slot that no longer has its value; its place is null if all have.
    Slot first_differing() const;
  };

  KeyCache() = default;
  KeyCache(const KeyCache&) = delete;

  [[gnu::always_inline]] const Entry* find(const Key& key) const {
    const Entry* entry = buckets_[index(key, mask_.get())];
    while (entry != nullptr && entry->key != key) [[unlikely]] {
      entry = entry->same_bucket;
    }
    return entry;
  }

  // False if memory is refused.
  bool add(Arena& arena, Need need, const Key& key, Node& node, std::span<const Slot> slots = {});

  // Any thread may call this: every find() misses until the owner has called refresh().
  void invalidate();
  void refresh();

 private:
  // Odd unless the mask is 0, so bucket 0 stays empty and invalidating needs no test in find().
  [[gnu::always_inline]] static std::size_t index(const Key& key, std::size_t mask) {
    const auto word = [](const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); };
    const std::uintptr_t sum =
        word(key.address) + (word(key.stack) << 9) + (word(key.context) << 3) + word(key.region);
    return (((sum * 0x9e3779b97f4a7c15) >> 36) | 1) & mask;
  }

  void grow(Arena& arena);

  Entry** buckets_ = first_buckets_.data();
  Relaxed<std::size_t> mask_{kFirstBucketCount - 1};
  std::size_t bucket_count_ = kFirstBucketCount;
  std::size_t size_ = 0;
  Entry* spare_ = nullptr;  // Forgotten entries, kept for reuse.

  static constexpr std::size_t kFirstBucketCount = 128;
  std::array<Entry*, kFirstBucketCount> first_buckets_{};
};

}  // namespace waitscope::record
