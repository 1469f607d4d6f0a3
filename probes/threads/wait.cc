#include "probes/threads/wait.h"

#include "aggregator/record/capture.h"
#include "aggregator/record/per_thread.h"
#include "aggregator/record/threads.h"
#include "probes/threads/holders.h"

namespace waitscope::probes::threads {
namespace {

using record::Need;

// For each thread. A program may have a lock in each of millions of objects.
constexpr std::size_t kMostLockUses = 4096;

struct LockUse {
  record::Node* node;  // Null for MPI's and OpenMP's own waits, which are not recorded.
  LockKind kind;
  const void* lock;
  const record::Frame* holder;
  const record::Frame* variable;
  CallTotals totals;
};

struct LockUses {
  record::IdTable<LockUse> table;
  record::FrameTable frames;

  // Null unless the address lies in a module.
  const record::Frame* frame_at(record::Arena& arena, std::uintptr_t address) {
    const record::StackFrame place{.address = address, .module = record::find_module(address)};
    if (place.module == nullptr) return nullptr;
    return frames.intern(arena, Need::kSite, profile::kSiteOnly, {&place, 1});
  }
};

std::uintptr_t word(const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }

LockUse* find_use(record::Thread& thread, record::Node& node, LockKind kind, const void* caller,
                  const void* lock, const void* holder) {
  const record::ToolScope scope;
  LockUses* uses = record::PerThread<LockUses>::get(thread);
  if (uses == nullptr) return nullptr;
  const Id key = combine(combine(node.id + word(caller), word(lock)), word(holder));
  if (LockUse* known = uses->table.find(key)) return known;
  if (lock != nullptr && (uses->table.size() >= kMostLockUses || record::memory_was_refused())) {
    return find_use(thread, node, kind, caller, nullptr, holder);
  }
  record::Arena& arena = thread.arena();
  return uses->table.add(arena, Need::kEssential, key, belongs_to_runtime(caller) ? nullptr : &node,
                         kind, lock, holder ? uses->frame_at(arena, word(holder) - 1) : nullptr,
                         uses->frame_at(arena, word(lock)));
}

}  // namespace

Wait::Wait(const Waiting& function, record::CallPoint point, const void* lock, pid_t holder) {
  record::Thread* thread = own_recent_locks == nullptr ? nullptr : thread_outside_libraries();
  if (thread == nullptr) return;
  const void* held_at = holder_site(holder, lock);
  LockUse* use = find_use(*thread, thread->node_at(function.region, point), function.kind,
                          point.address, lock, held_at);
  if (use != nullptr && use->node != nullptr) visit_.begin(*thread, *use->node, use->totals);
}

void add_waits(record::Capture& capture) {
  std::vector<profile::LockWaitRow> rows;
  record::for_each_thread([&](const record::Thread& thread) {
    const LockUses* uses = record::PerThread<LockUses>::of(thread);
    if (uses == nullptr) return;
    uses->table.for_each([&](Id, const LockUse& use) {
      if (use.totals.calls.get() == 0) return;
      rows.push_back({thread.index, capture.define(*use.node), word(use.lock),
                      capture.define(use.holder), use.kind, capture.define(use.variable),
                      use.totals.calls.get(), capture.nanoseconds(use.totals.ticks.get()),
                      capture.nanoseconds(use.totals.most_ticks.get())});
    });
  });
  capture.own.add(rows);
}

}  // namespace waitscope::probes::threads
