#pragma once

#include <array>
#include <cstdint>

#include "aggregator/record/key_cache.h"
#include "aggregator/record/node_table.h"

namespace waitscope::record {

// Where the program entered the tool.
struct CallPoint {
  const void* address;  // The return address, or any address that tells call sites apart.
  const void* frame;    // The frame address of the tool's entry point.
};

// Use it directly in the function that the program or its runtime calls.
#define WAITSCOPE_CALL_POINT() \
  ::waitscope::record::CallPoint { __builtin_return_address(0), __builtin_frame_address(0) }

// One thread's nodes, and the ways from an event to its node. None of them fails: when memory or
// the budget for unwinding runs out, a path folds into its site, and a site into its region.
class CallTree {
 public:
  explicit CallTree(Arena& arena);
  bool is_usable() const { return root_ != nullptr && last_resort_ != nullptr; }

  // The node of the whole call path that leads to `call`. Unwinds only on first sight.
  [[gnu::always_inline]] Node& at_path(const Node& parent, const Region& region, CallPoint call) {
    const KeyCache::Entry* entry = keys_.find({call.address, call.frame, &parent, &region});
    if (entry != nullptr && entry->slots_match()) [[likely]] {
      return *entry->node;
    }
    return find_path(parent, region, call, entry);
  }

  // The node of one return address, whoever called it. With null, it stands where `parent` does.
  [[gnu::always_inline]] Node& at_site(const Node& parent, const Region& region,
                                       const void* address = nullptr) {
    if (const auto* entry = keys_.find({address, nullptr, &parent, &region})) [[likely]] {
      return *entry->node;
    }
    return add_site(parent, region, address);
  }

  // This thread's node for the same path as another thread's, as when a worker joins a region.
  [[gnu::always_inline]] Node& mirror(const Node& other) {
    if (const auto* entry = keys_.find({nullptr, nullptr, &other, nullptr})) [[likely]] {
      return *entry->node;
    }
    return add_mirror(other);
  }

  Node& root() const { return *root_; }

  // Any thread may call these.
  const NodeTable& nodes() const { return nodes_; }
  void forget_addresses() { keys_.invalidate(); }
  bool gave_up_unwinding() const { return gave_up_unwinding_.get(); }

 private:
  struct Scratch;

  Node& find_path(const Node& parent, const Region& region, CallPoint call,
                  const KeyCache::Entry* mismatch);
  Node* learn_path(const Node& parent, const Region& region, CallPoint call, const Key& key);
  Node& add_site(const Node& parent, const Region& region, const void* address);
  Node& add_mirror(const Node& other);
  Node& intern_or_fold(const Key& key, const Node& parent, const Region& region,
                       const Frame* frame);
  bool may_unwind();

  KeyCache keys_;
  Arena& arena_;
  FrameTable frames_;
  NodeTable nodes_;
  Node* root_;
  Node* last_resort_;
  Scratch* scratch_ = nullptr;
  std::uint64_t unwound_frames_ = 0;
  std::uint64_t start_ns_;
  Relaxed<bool> gave_up_unwinding_;
};

}  // namespace waitscope::record
