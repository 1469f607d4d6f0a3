#pragma once

#include <algorithm>

#include "aggregator/record/per_thread.h"
#include "aggregator/record/tool_scope.h"
#include "ompt_tool/constants.h"
#include "ompt_tool/regions.h"
#include "ompt_tool/scopes.h"

namespace waitscope::ompt {

// Words this far apart never move between cores together. Processors fetch cache lines in pairs.
inline constexpr std::size_t kApart = 128;

// Fetches a line that another core holds, while the runtime gets on with its own work.
[[gnu::always_inline]] inline void prefetch_for_writing(const void* address) {
#if defined(__x86_64__)
  asm("prefetchw (%0)" : : "r"(address));  // The built-in would need a -m flag.
#else
  __builtin_prefetch(address, 1);
#endif
}

// How a worker learns the end of its region, since the runtime tells it only at the next fork.
// The team's first thread writes it, so it shares no cache line.
struct JoinMailbox {
  std::array<char, kApart> before;
  Relaxed<Ticks> end;           // 0 until then.
  Relaxed<Ticks> last_arrival;  // At a barrier: the worker's own until then, and then the team's.
  std::array<char, kApart> after;
};

// What the threads of a running team share.
struct Team {
  alignas(kApart) JoinMailbox** mailboxes;  // By thread number; each worker enters its own.
  std::uint32_t mailbox_count;

  // These move between cores at each fork, so the first thread writes them and never reads them.
  alignas(kApart) const Node* node;  // The first thread's.
  Ticks fork;
  // Of even and odd inner barriers, as a thread may reach one before another has left the last.
  std::array<Relaxed<Ticks>, 2> last_arrivals;
};

// A thread's place in its innermost region.
struct Membership {
  Node* node;  // The region's, or the thread's root.
  record::Cell* tasks_created;
  Team* team;  // Null for a thread that is alone.
  std::uint32_t number;
  std::uint32_t size;
  std::uint32_t barriers_passed;
  bool is_closing;  // It has reached the barrier that ends the region.
  struct {
    std::uint64_t site = ~std::uint64_t{0};
    Node* node;
  } latest_task;

  std::span<JoinMailbox* const> worker_mailboxes() const {
    return {team->mailboxes + 1, std::min(size, team->mailbox_count) - 1};
  }
  Relaxed<Ticks>& last_arrival() const { return team->last_arrivals[barriers_passed & 1]; }
};

struct Fork;

struct OpenMpThread {
  // The node of a construct in the running code. Tasks recurse, so there only the site counts.
  [[gnu::always_inline]] Node& node_at(const Region& region, const void* address,
                                       const void* frame) const {
    if (!is_in_program(address)) [[unlikely]] {
      return node_without_address(region, address, frame);
    }
    const Node& parent = thread->current();
    return parent.kind == RegionKind::kOmpTask
               ? thread->tree().at_site(parent, region, address)
               : thread->tree().at_path(parent, region, {address, frame});
  }

  Node& node_without_address(const Region& region, const void* address, const void* frame) const;

  [[gnu::always_inline]] Node& child(const Region& region) const {
    return thread->tree().at_site(thread->current(), region);
  }

  // Gives a past part of the innermost visit to a child.
  [[gnu::always_inline]] void charge(const Region& region, Ticks from, Ticks to) const {
    thread->enter(child(region), from);
    thread->leave(to, 0);
  }

  // A clock that is wound back after each task and wait, so that a task reads its own time off it.
  Ticks own_time(Ticks now) const { return now - time_of_others; }
  void wind_back(const Scope& scope, Ticks now) { time_of_others = now - scope.own_start; }

  record::Thread* thread;
  Membership membership;
  Ticks time_of_others;
  Scopes scopes;
  Fork* fork;           // The innermost of the regions that this thread has forked and not joined.
  Fork* outer_fork;     // The record that it uses for the outermost.
  Ticks latest_change;  // When a worker last began or ended a region.
  bool is_hidden_helper;
  Relaxed<bool> runs_gcc_code;
  record::Cell tasks_outside_regions;
  record::Cell odd_events;
  JoinMailbox mailbox;
};

// Null if the calling thread's events are not to be recorded.
[[gnu::always_inline]] inline OpenMpThread* current() {
  OpenMpThread* self = record::PerThread<OpenMpThread>::existing();
  return __builtin_expect(record::thread_binding.recording != nullptr, 1) ? self : nullptr;
}

// Like current(), for an event that opens scopes.
[[gnu::always_inline]] inline OpenMpThread* current_with_room() {
  OpenMpThread* self = current();
  return self != nullptr && self->scopes.reserve() ? self : nullptr;
}

}  // namespace waitscope::ompt
