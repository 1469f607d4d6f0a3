#pragma once

#include <algorithm>

#include "ompt_tool/openmp_thread.h"

// Splits the time at barriers and taskwaits into waiting for others and the runtime's own work.
namespace waitscope::ompt {

[[gnu::always_inline]] inline void note_arrival(OpenMpThread& self, Ticks now, Ticks spacing) {
  if (self.membership.team == nullptr) return;
  self.mailbox.last_arrival.set(now);
  if (self.membership.is_closing) return;
  // All threads share this word, so near arrivals only read it.
  Relaxed<Ticks>& last = self.membership.last_arrival();
  if (now > last.get() + spacing) last.set(now);
}

[[gnu::always_inline]] inline void begin_wait(OpenMpThread& self, Scope::Kind kind, Node& node,
                                              Ticks now) {
  self.scopes.open(kind, node, now, nullptr, self.own_time(now));
}

// The wait on top is over, or has found a task.
[[gnu::always_inline]] inline void charge_short_gap(const OpenMpThread& self, Ticks now) {
  const Ticks since = self.scopes.top().since;
  if (now - since < constants.short_gap) self.charge(kRuntime, since, now);
}

// A task has ended that ran at this wait.
[[gnu::always_inline]] inline void resume_wait(OpenMpThread& self, Scope& wait, Ticks now) {
  wait.since = now;
  if (wait.kind == Scope::kBarrier) note_arrival(self, now, 2 * constants.short_gap);
}

[[gnu::always_inline]] inline void end_task_wait(OpenMpThread& self, Ticks now) {
  if (!self.scopes.unwind_to(Scope::kTaskWait, now)) return self.odd_events.add(1);
  charge_short_gap(self, now);
  self.wind_back(self.scopes.top(), now);
  self.scopes.close(now);
}

// The barrier is on top. From the last arrival on, nobody was waiting for the program.
[[gnu::always_inline]] inline void end_barrier(OpenMpThread& self, Ticks last_arrival, Ticks now) {
  const Scope& barrier = self.scopes.top();
  const Ticks from = std::max(barrier.since, last_arrival);
  if (from < now) self.charge(kRuntime, from, now);
  self.wind_back(barrier, now);
  self.scopes.close(now);
}

}  // namespace waitscope::ompt
