#include "aggregator/record/key_cache.h"

#include <algorithm>
#include <utility>

namespace waitscope::record {

Slot KeyCache::Entry::first_differing() const {
  for (const SlotPair& pair : pairs()) {
    for (const Slot slot : {pair[0], pair[1]}) {
      if (slot.read() != slot.value) return slot;
    }
  }
  return {};
}

bool KeyCache::add(Arena& arena, Need need, const Key& key, Node& node,
                   std::span<const Slot> slots) {
  const std::size_t pair_count = (slots.size() + 1) / 2;
  // A program that unloads libraries in a loop learns the same few keys again and again.
  Entry** spare = &spare_;
  for (int tries = 0; tries < 16 && *spare != nullptr && (*spare)->pair_count != pair_count;
       ++tries) {
    spare = &(*spare)->same_bucket;
  }
  void* memory = *spare != nullptr && (*spare)->pair_count == pair_count
                     ? std::exchange(*spare, (*spare)->same_bucket)
                     : arena.allocate(sizeof(Entry) + pair_count * sizeof(SlotPair), need);
  if (memory == nullptr) return false;
  if (++size_ > bucket_count_ / 8) grow(arena);
  Entry*& bucket = buckets_[index(key, bucket_count_ - 1)];
  bucket = new (memory) Entry{key, &node, bucket, pair_count};
  auto* pairs = reinterpret_cast<SlotPair*>(bucket + 1);
  for (std::size_t i = 0; i < pair_count; ++i) {
    const Slot inner = slots[2 * i];
    const Slot outer = slots[std::min(2 * i + 1, slots.size() - 1)];
    pairs[i] = {SlotPair::Words{inner.value, outer.value}, {inner.place, outer.place}};
  }
  return true;
}

void KeyCache::grow(Arena& arena) {
  const std::size_t count = 4 * bucket_count_;
  auto* buckets = static_cast<Entry**>(arena.allocate(count * sizeof(Entry*), Need::kSite));
  if (buckets == nullptr) return;
  for (Entry* entry : std::span(buckets_, bucket_count_)) {
    while (entry != nullptr) {
      Entry*& bucket = buckets[index(entry->key, count - 1)];
      Entry* next = std::exchange(entry->same_bucket, bucket);
      bucket = std::exchange(entry, next);
    }
  }
  // If another thread has invalidated the cache meanwhile, it must stay so.
  mask_.replace(bucket_count_ - 1, count - 1);
  buckets_ = buckets;
  bucket_count_ = count;
}

void KeyCache::invalidate() { mask_.set(0); }

void KeyCache::refresh() {
  if (mask_.get() != 0) return;
  mask_.set(bucket_count_ - 1);
  for (Entry*& bucket : std::span(buckets_, bucket_count_)) {
    while (bucket != nullptr) {
      Entry* entry = std::exchange(bucket, bucket->same_bucket);
      entry->same_bucket = std::exchange(spare_, entry);
    }
  }
  size_ = 0;
}

}  // namespace waitscope::record
