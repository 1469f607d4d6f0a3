#include "aggregator/record/call_tree.h"

#include <algorithm>

#include "aggregator/record/path_slots.h"
#include "aggregator/record/signal_context.h"
#include "aggregator/record/tool_scope.h"

namespace waitscope::record {
namespace {

constexpr Region kThreadRegion{RegionKind::kThread, "thread"};

// Takes the events of any region once the kernel gives no more memory, so it has room for the
// details of any.
constexpr Detail kAnyDetails[] = {{.name = "", .length = 128}};
constexpr Region kLastResortRegion{RegionKind::kUser, "(out of memory)", kAnyDetails};

// Unwinding a frame takes about 150 ns: a third of a second at first, then 1.5% of the run.
constexpr std::uint64_t kFramesAtFirst = 2'000'000;
constexpr std::uint64_t kNanosecondsPerFrame = 10'000;

}  // namespace

struct CallTree::Scratch {
  Stack stack;
  std::array<Slot, 2 * Stack::kMostFrames> slots;
};

CallTree::CallTree(Arena& arena)
    : arena_(arena),
      root_(nodes_.intern(arena, Need::kEssential, nullptr, kThreadRegion, nullptr)),
      last_resort_(nodes_.intern(arena, Need::kEssential, root_, kLastResortRegion, nullptr)),
      start_ns_(clock::monotonic_ns()) {}

// Paths that share a key form a decision tree: the first slot that differs, with the value that it
// has, is the key of the next entry to try.
Node& CallTree::find_path(const Node& parent, const Region& region, CallPoint call,
                          const KeyCache::Entry* mismatch) {
  Key key{call.address, call.frame, &parent, &region};
  while (mismatch != nullptr) {
    const Slot differing = mismatch->first_differing();
    if (differing.place == nullptr) return *mismatch->node;
    key = {reinterpret_cast<const void*>(differing.read()), differing.place, mismatch, &region};
    mismatch = keys_.find(key);
  }
  Node* node = may_unwind() ? learn_path(parent, region, call, key) : nullptr;
  return node != nullptr ? *node : at_site(parent, region, call.address);
}

bool CallTree::may_unwind() {
  if (memory_was_refused()) return false;
  if (unwound_frames_ <
      kFramesAtFirst + (clock::monotonic_ns() - start_ns_) / kNanosecondsPerFrame) {
    return true;
  }
  gave_up_unwinding_.set(true);
  return false;
}

Node* CallTree::learn_path(const Node& parent, const Region& region, CallPoint call,
                           const Key& key) {
  const ToolScope scope;
  if (is_on_signal_stack()) return nullptr;
  keys_.refresh();
  if (scratch_ == nullptr) scratch_ = static_cast<Scratch*>(map_pages(sizeof(Scratch)));
  if (scratch_ == nullptr) return nullptr;
  Stack& stack = scratch_->stack;
  stack.unwind(call.frame, parent.inside_openmp_body);
  unwound_frames_ += stack.all_frames().size() + 8;

  const Frame* frame = frames_.intern(arena_, Need::kDetail, stack.start(), stack.program_frames());
  if (frame == nullptr && !stack.program_frames().empty()) return nullptr;
  Node* node = nodes_.intern(arena_, Need::kDetail, &parent, region, frame);
  if (node == nullptr) return nullptr;

  // What the key itself proves need not be compared again.
  std::span<Slot> slots = find_path_slots(stack, scratch_->slots);
  const bool is_branch = key.context != &parent;
  const auto proved = std::ranges::find_if(slots, [&](const Slot& slot) {
    return slot.value == reinterpret_cast<std::uintptr_t>(key.address) &&
           (is_branch ? slot.place == key.stack : &slot == slots.data());
  });
  if (proved != slots.end()) slots = {proved + 1, slots.end()};
  keys_.add(arena_, Need::kDetail, key, *node, slots);
  return node;
}

Node& CallTree::add_site(const Node& parent, const Region& region, const void* address) {
  const ToolScope scope;
  const Frame* frame = nullptr;
  if (address != nullptr) {
    StackFrame site{reinterpret_cast<std::uintptr_t>(address) - 1};
    site.module = find_module(site.address);
    if (site.module == nullptr || !is_runtime(site.module->role)) {
      frame = frames_.intern(arena_, Need::kSite, profile::kSiteOnly, {&site, 1});
    }
  }
  return intern_or_fold({address, nullptr, &parent, &region}, parent, region, frame);
}

Node& CallTree::add_mirror(const Node& other) {
  if (other.parent == nullptr) return *root_;
  const ToolScope scope;
  return intern_or_fold({nullptr, nullptr, &other, nullptr}, *other.parent, other.region,
                        other.frame);
}

Node& CallTree::intern_or_fold(const Key& key, const Node& parent, const Region& region,
                               const Frame* frame) {
  keys_.refresh();
  Node* node = nodes_.intern(arena_, Need::kSite, &parent, region, frame);
  if (node == nullptr) {
    // Only the enclosing parallel region is kept, since the time account depends on it.
    const Node* anchor = &parent;
    while (anchor->parent != nullptr && anchor->kind != RegionKind::kOmpParallel) {
      anchor = anchor->parent;
    }
    node = nodes_.intern(arena_, Need::kEssential, anchor, region, nullptr);
  }
  if (node == nullptr) return *last_resort_;
  keys_.add(arena_, Need::kSite, key, *node);
  return *node;
}

}  // namespace waitscope::record
