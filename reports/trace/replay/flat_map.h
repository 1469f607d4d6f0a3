#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "support/id.h"

namespace waitscope::trace {

// A hash table with no allocation for each entry. Its keys are hashes already, and 0 is none.
// Adding or erasing an entry may move the others.
template <typename Value>
class FlatMap {
 public:
  Value* find(Id key) {
    if (size_ == 0) return nullptr;
    Slot& slot = slots_[position(key)];
    return slot.key == 0 ? nullptr : &slot.value;
  }

  // Also says whether the entry is new.
  std::pair<Value&, bool> add(Id key) {
    if (2 * size_ >= slots_.size()) rebuild(4 * size_, [](const Value&) { return false; });
    Slot& slot = slots_[position(key)];
    const bool is_new = std::exchange(slot.key, key) == 0;
    size_ += is_new;
    return {slot.value, is_new};
  }
  Value& operator[](Id key) { return add(key).first; }

  void erase(Id key) {
    if (size_ == 0) return;
    const std::size_t mask = slots_.size() - 1;
    std::size_t hole = position(key);
    if (slots_[hole].key == 0) return;
    for (std::size_t at = (hole + 1) & mask; slots_[at].key != 0; at = (at + 1) & mask) {
      if (((at - slots_[at].key) & mask) < ((at - hole) & mask)) continue;
      slots_[hole] = std::move(slots_[at]);
      hole = at;
    }
    slots_[hole] = {};
    --size_;
  }

  // Erases the stale entries whenever the table has doubled, which costs O(1) for each entry.
  template <typename IsStale>
  void sweep(IsStale is_stale) {
    if (size_ < sweep_at_) return;
    rebuild(slots_.size(), is_stale);
    sweep_at_ = 2 * size_ + kFewEntries;
  }

 private:
  static constexpr std::size_t kFewEntries = 1024;

  struct Slot {
    Id key = 0;
    Value value{};
  };

  std::size_t position(Id key) const {
    const std::size_t mask = slots_.size() - 1;
    std::size_t at = key & mask;
    while (slots_[at].key != key && slots_[at].key != 0) at = (at + 1) & mask;
    return at;
  }

  template <typename IsStale>
  void rebuild(std::size_t least_slots, IsStale is_stale) {
    std::size_t count = 8;
    while (count < least_slots) count *= 2;
    std::vector<Slot> old = std::exchange(slots_, std::vector<Slot>(count));
    size_ = 0;
    for (Slot& slot : old) {
      if (slot.key == 0 || is_stale(slot.value)) continue;
      slots_[position(slot.key)] = std::move(slot);
      ++size_;
    }
  }

  std::vector<Slot> slots_;
  std::size_t size_ = 0;
  std::size_t sweep_at_ = kFewEntries;
};

constexpr Id key_of(std::uint32_t first, std::uint32_t second) {
  return combine(1, std::uint64_t{first} << 32 | second);
}

}  // namespace waitscope::trace
