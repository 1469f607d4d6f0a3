// Threads and parallel regions. A worker hears of its region's end only at its next fork, which
// would turn serial time into waiting, so the team's first thread posts it the true end.
//
// The data of implicit tasks stays untouched: libomp 19 aborts at a taskwait with dependences if a
// tool has ever written to it.
#include <atomic>
#include <memory>

#include "ompt_tool/events.h"
#include "ompt_tool/waits.h"
#include "runtime/runtime.h"

namespace waitscope::ompt {

// A region as its first thread sees it. Each level of nesting has one, which is used again.
struct Fork {
  Team team;
  Membership outer_membership;
  Fork* outer;
  Fork* inner;
  Ticks start;
  std::uint32_t workers;
  bool body_is_called_by_program;  // As GCC's code does, and any other when it is serialised.
  // The main team's workers stay with it, so their region can end with the runtime's last step.
  // Those of other teams may be given new work before that.
  bool joins_last;
  bool is_internal;  // Of the runtime's own making, and not recorded.
};

namespace {

using record::ThreadRole;

// Only nested regions and those of the program's own threads pay for an atomic operation.
// Each fork writes here, so no word that the workers read may lie near.
constinit struct alignas(kApart) {
  Relaxed<std::uint32_t> of_main_team;
  std::atomic<std::uint32_t> of_other_teams{0};
  Relaxed<std::uint32_t> most;
} workers;

bool is_main_team(const OpenMpThread& self, const Fork& fork) {
  return fork.outer == nullptr && self.thread->role.get() == ThreadRole::kPrimary;
}

void note_peak() {
  const std::uint32_t all = workers.of_main_team.get() + workers.of_other_teams.load();
  if (all <= workers.most.get()) return;
  workers.most.set(all);
  runtime::note_openmp_threads(all + 1);
}

void count_workers(const OpenMpThread& self, const Fork& fork) {
  if (is_main_team(self, fork)) {
    workers.of_main_team.set(fork.workers);
  } else {
    workers.of_other_teams += fork.workers;
  }
  if (clock::is_running()) note_peak();
}

void uncount_workers(const OpenMpThread& self, const Fork& fork) {
  if (is_main_team(self, fork)) {
    workers.of_main_team.set(0);
  } else {
    workers.of_other_teams -= fork.workers;
  }
}

Membership outside_regions(OpenMpThread& self) {
  return {
      .node = &self.thread->tree().root(), .tasks_created = &self.tasks_outside_regions, .size = 1};
}

// Memory that shares no cache line with the thread's own records.
[[gnu::noinline]] void* allocate_shared(OpenMpThread& self, std::size_t bytes) {
  const record::ToolScope scope;
  std::size_t room = bytes + 2 * kApart;
  void* memory = self.thread->arena().allocate(room, record::Need::kEssential);
  return memory == nullptr ? nullptr : std::align(kApart, bytes, memory, room);
}

Fork* next_fork(OpenMpThread& self, std::uint32_t most_threads) {
  Fork*& fork = self.fork == nullptr ? self.outer_fork : self.fork->inner;
  if (fork == nullptr) [[unlikely]] {
    void* memory = allocate_shared(self, sizeof(Fork));
    if (memory == nullptr) return nullptr;
    fork = new (memory) Fork{.outer = self.fork};
  }
  if (fork->team.mailbox_count < most_threads) [[unlikely]] {
    const std::uint32_t count = std::min(2 * std::uint64_t{most_threads}, std::uint64_t{1} << 16);
    if (fork->team.mailbox_count == count) return fork;
    void* memory = allocate_shared(self, count * sizeof(JoinMailbox*));
    if (memory == nullptr) return nullptr;
    fork->team.mailboxes = static_cast<JoinMailbox**>(memory);
    fork->team.mailbox_count = count;
  }
  return fork;
}

[[gnu::noinline]] bool is_internal_region(OpenMpThread& self, const void* address) {
  if (self.scopes.is_empty() && address != nullptr) {
    // The team that runs deferred target tasks, started by a thread of the runtime's own.
    self.is_hidden_helper = self.thread->role.get() != ThreadRole::kPrimary;
    if (self.is_hidden_helper) self.thread->role.set(ThreadRole::kOpenMpWorker);
    return self.is_hidden_helper;
  }
  // libomp wraps the body of `teams` in a region that starts no thread.
  return address == nullptr && &self.membership.node->region == &kTeams &&
         (self.fork == nullptr || !self.fork->is_internal);
}

void on_parallel_begin(ompt_data_t*, const ompt_frame_t*, ompt_data_t* parallel, unsigned requested,
                       int flags, const void* address) {
  OpenMpThread* self = current();
  if (self == nullptr) return;
  Fork* fork = self->scopes.reserve() ? next_fork(*self, std::max(requested, 1U)) : nullptr;
  if (fork == nullptr) [[unlikely]] {
    record::thread_binding = {.is_excluded = true};
    return runtime::warning("thread-lost", "A thread is not measured, for lack of memory.");
  }
  fork->body_is_called_by_program = (flags & ompt_parallel_invoker_program) != 0;
  fork->is_internal = !is_in_program(address) && is_internal_region(*self, address);
  fork->joins_last = false;
  self->fork = fork;
  if (fork->is_internal) return;

  Node& node = self->node_at((flags & ompt_parallel_league) != 0 ? kTeams : kParallel, address,
                             __builtin_frame_address(0));
  const Ticks now = clock::now();
  fork->team.node = &node;
  fork->team.fork = fork->start = now;
  parallel->ptr = &fork->team;
  self->scopes.open(Scope::kRegion, node, now);
  self->thread->enter(self->child(kRuntime), now);
}

void trace_team(const OpenMpThread& self, const Team& team, Ticks fork, std::uint32_t number,
                std::uint32_t size) {
  self.thread->trace().add(
      record::notes::Team{reinterpret_cast<std::uintptr_t>(&team), fork, number, size});
}

[[gnu::noinline]] void begin_as_first_thread(OpenMpThread& self, Fork& fork, std::uint32_t size) {
  const Ticks now = clock::now();
  Node& node = *self.scopes.top().node;
  fork.outer_membership = self.membership;
  self.membership = {&node, &node.details[kTasksCreated], size > 1 ? &fork.team : nullptr, 0, size};
  fork.workers = size - 1;
  if (fork.workers > 0) {
    count_workers(self, fork);
    fork.joins_last = is_main_team(self, fork);
    if (fork.body_is_called_by_program) self.runs_gcc_code.set(true);
  }
  if (clock::is_running()) {
    node.details[kForks].add(1);
    node.details[kLargestTeam].raise_to(size);
  }
  if (record::is_tracing_now()) trace_team(self, fork.team, fork.start, 0, size);
  self.thread->leave(now, 0);
}

// Gives the last arrival at the closing barrier, which is on top.
Ticks post_end(const OpenMpThread& self, Ticks now) {
  const auto mailboxes = self.membership.worker_mailboxes();
  Ticks last_arrival = self.scopes.top().since;
  for (const JoinMailbox* mailbox : mailboxes) {
    if (mailbox != nullptr) last_arrival = std::max(last_arrival, mailbox->last_arrival.get());
  }
  for (JoinMailbox* mailbox : mailboxes) {
    if (mailbox == nullptr) continue;
    mailbox->last_arrival.set(last_arrival);
    mailbox->end.publish(now);
  }
  return last_arrival;
}

[[gnu::noinline]] void join(OpenMpThread& self, const Fork& fork) {
  const Ticks now = clock::now();
  if (fork.workers > 0) {
    const bool is_at_barrier = self.scopes.unwind_to(Scope::kBarrier, now);
    const Ticks last_arrival = post_end(self, now);
    // A pause stops the clock, so this counts a team that began in one and outlasted it.
    if (now != fork.start) note_peak();
    uncount_workers(self, fork);
    if (is_at_barrier) end_barrier(self, last_arrival, now);
  }
  self.membership = fork.outer_membership;
  if (self.scopes.unwind_to(Scope::kRegion, now)) self.scopes.close(now);
}

void on_parallel_end(ompt_data_t*, ompt_data_t*, int, const void*) {
  OpenMpThread* self = current();
  if (self == nullptr) return;
  const Fork* fork = self->fork;
  if (fork == nullptr) return self->odd_events.add(1);
  self->fork = fork->outer;
  if (fork->joins_last) join(*self, *fork);
}

// The caller gives the thread its next membership.
void end_as_worker(OpenMpThread& self) {
  if (self.scopes.is_empty()) return;
  const Ticks posted = self.mailbox.end.acquire();
  const Ticks end = posted != 0 ? posted : clock::now();
  if (end == self.latest_change) [[unlikely]] {
    // The clock has stood still, so the whole region lay in a pause.
    while (!self.scopes.is_empty()) self.scopes.close(end, 0);
  } else if (self.scopes.unwind_to(Scope::kBarrier, end)) {
    end_barrier(self, self.mailbox.last_arrival.get(), end);
  }
  while (!self.scopes.is_empty()) self.scopes.abandon(end);
  self.mailbox.end.publish(0);
  self.latest_change = end;
}

void begin_as_worker(OpenMpThread& self, Team& team, std::uint32_t number, std::uint32_t size) {
  Node& node = self.thread->tree().mirror(*team.node);
  const Ticks fork = self.latest_change = std::max(team.fork, self.latest_change);
  self.scopes.open(Scope::kRegion, node, fork);
  if (record::is_tracing_now()) trace_team(self, team, team.fork, number, size);
  self.charge(kRuntime, fork, clock::now());
  self.membership = {&node, &node.details[kTasksCreated], &team, number, size};
}

[[gnu::noinline]] void change_team(OpenMpThread* self, const ompt_data_t* parallel, unsigned size,
                                   unsigned number, int flags) {
  auto* team = static_cast<Team*>(parallel->ptr);
  if (team != nullptr && number < team->mailbox_count) {
    JoinMailbox* mailbox = self == nullptr ? nullptr : &self->mailbox;
    if (team->mailboxes[number] != mailbox) team->mailboxes[number] = mailbox;
  }
  if (self == nullptr) return;
  end_as_worker(*self);
  self->is_hidden_helper = team == nullptr && (flags & ompt_task_initial) == 0;
  if (team != nullptr) return begin_as_worker(*self, *team, number, size);
  self->membership = outside_regions(*self);
}

void on_implicit_task(ompt_scope_endpoint_t endpoint, ompt_data_t* parallel, ompt_data_t*,
                      unsigned size, unsigned number, int flags) {
  OpenMpThread* self = current();
  if (self != nullptr && self->fork != nullptr) {
    Fork& fork = *self->fork;
    if (fork.is_internal) return;
    if (endpoint == ompt_scope_begin) return begin_as_first_thread(*self, fork, size);
    if (!fork.joins_last) join(*self, fork);
    return;
  }
  if (endpoint == ompt_scope_begin && parallel != nullptr && number != 0) {
    change_team(self, parallel, size, number, flags);
  }
}

void on_thread_begin(ompt_thread_t type, ompt_data_t*) {
  record::Thread* thread = runtime::attach_thread(
      type == ompt_thread_initial ? ThreadRole::kProgram : ThreadRole::kOpenMpWorker);
  if (thread == nullptr) return;
  const record::ToolScope scope;
  OpenMpThread* self = record::PerThread<OpenMpThread>::get(*thread);
  if (self == nullptr) return;
  self->thread = thread;
  self->scopes.reset(*thread);
  self->membership = outside_regions(*self);
  self->fork = nullptr;
  self->is_hidden_helper = false;
  self->latest_change = clock::now();
  self->mailbox.end.set(0);
  if (type == ompt_thread_initial) return;
  // A runtime that is linked statically is not known by its file's name.
  thread->role.set(ThreadRole::kOpenMpWorker);
  thread->set_deferred_end(&self->mailbox.end);
}

void on_thread_end(ompt_data_t*) {
  OpenMpThread* self = current();
  if (self == nullptr || self->mailbox.end.get() == 0) return;
  end_as_worker(*self);
  self->membership = outside_regions(*self);
}

}  // namespace

void subscribe_to_teams(Subscriber subscribe) {
  subscribe(ompt_callback_thread_begin, on_thread_begin);
  subscribe(ompt_callback_thread_end, on_thread_end);
  subscribe(ompt_callback_parallel_begin, on_parallel_begin);
  subscribe(ompt_callback_parallel_end, on_parallel_end);
  subscribe(ompt_callback_implicit_task, on_implicit_task);
}

}  // namespace waitscope::ompt
