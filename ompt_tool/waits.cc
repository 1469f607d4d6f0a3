#include "ompt_tool/waits.h"

#include "ompt_tool/events.h"

namespace waitscope::ompt {
namespace {

[[gnu::always_inline]] inline void begin_barrier(OpenMpThread& self, bool closes_region,
                                                 const void* address, const void* frame) {
  if (self.is_hidden_helper && self.scopes.is_empty()) return;
  const Ticks now = clock::now();
  self.membership.is_closing = closes_region;
  note_arrival(self, now, constants.arrival_spacing);
  for (Scope::Kind kind = self.scopes.top().kind;
       kind == Scope::kWorksharing || kind == Scope::kLock || kind == Scope::kLockWait;
       kind = self.scopes.top().kind) {
    self.scopes.abandon(now);
  }
  Node& node = closes_region ? self.thread->tree().at_site(*self.membership.node, kBarrier)
                             : self.node_at(kBarrier, address, frame);
  begin_wait(self, Scope::kBarrier, node, now);
}

// The first thread is about to post the region's end; a worker is about to read it, and its next
// region, which is most often that of the same team.
[[gnu::always_inline]] inline void prefetch_for_next_step(const OpenMpThread& self) {
  const Membership& membership = self.membership;
  if (membership.team == nullptr) return;
  if (membership.number != 0) {
    prefetch_for_writing(&self.mailbox.end);
    return __builtin_prefetch(&membership.team->fork);
  }
  for (const JoinMailbox* mailbox : membership.worker_mailboxes()) {
    if (mailbox != nullptr) prefetch_for_writing(&mailbox->end);
  }
  prefetch_for_writing(&membership.team->fork);
}

void on_wait(ompt_sync_region_t kind, ompt_scope_endpoint_t endpoint, ompt_data_t* parallel,
             ompt_data_t*, const void* address) {
  const bool is_for_tasks = kind == ompt_sync_region_taskwait || kind == ompt_sync_region_taskgroup;
  OpenMpThread* self = current_with_room();
  if (self == nullptr) return;
  // The end of a closing barrier reaches workers at any time up to the next fork. See teams.cc.
  if (!is_for_tasks && endpoint == ompt_scope_end && parallel == nullptr) {
    return prefetch_for_next_step(*self);
  }
  const void* frame = __builtin_frame_address(0);

  if (is_for_tasks) {
    if (endpoint == ompt_scope_end) return end_task_wait(*self, clock::now());
    Node& node =
        self->node_at(kind == ompt_sync_region_taskwait ? kTaskwait : kTaskgroup, address, frame);
    return begin_wait(*self, Scope::kTaskWait, node, clock::now());
  }
  if (endpoint == ompt_scope_begin) {
    const bool closes_region = kind == ompt_sync_region_barrier_implicit_parallel ||
                               kind == ompt_sync_region_barrier_teams;
    return begin_barrier(*self, closes_region, address, frame);
  }
  const Ticks now = clock::now();
  if (!self->scopes.unwind_to(Scope::kBarrier, now)) return self->odd_events.add(1);
  Membership& membership = self->membership;
  end_barrier(*self, membership.team == nullptr ? 0 : membership.last_arrival().get(), now);
  ++membership.barriers_passed;
}

}  // namespace

void subscribe_to_waits(Subscriber subscribe) {
  subscribe(ompt_callback_sync_region_wait, on_wait);
}

}  // namespace waitscope::ompt
