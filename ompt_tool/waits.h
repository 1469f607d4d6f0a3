#pragma once

#include <algorithm>

#include "ompt_tool/openmp_thread.h"

// Splits the time at barriers and taskwaits into waiting for others and the runtime's own work.
namespace waitscope::ompt {

// All threads write the same word, so near arrivals only read it.
[[gnu::always_inline]] inline void note_arrival(const OpenMpThread& self, Ticks now,
                                                Ticks spacing) {
  if (self.membership.team == nullptr) return;
  Relaxed<Ticks>& last = self.membership.last_arrival();
  if (now > last.get() + spacing) last.set(now);
}

[[gnu::always_inline]] inline void begin_wait(OpenMpThread& self, Scope::Kind kind, Node& node,
                                              Ticks now) {
  self.scopes.open(kind, node, now).own_start = self.own_time(now);
}

// The wait on top is over, or has found a task.
[[gnu::always_inline]] inline void charge_short_gap(const OpenMpThread& self, Ticks now) {
  const Ticks since = self.scopes.top().since;
  if (now - since < constants.short_gap) self.charge(kRuntime, since, now);
}

// A task has ended that ran at the wait on top.
[[gnu::always_inline]] inline void resume_wait(const OpenMpThread& self, Ticks now) {
  Scope& wait = self.scopes.top();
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
