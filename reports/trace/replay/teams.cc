#include "reports/trace/replay/teams.h"

#include <algorithm>

namespace waitscope::trace {
namespace {

using profile::RegionKind;
using profile::WaitPattern;

// As in a profile, less time between two tasks is the runtime's own and no waiting.
constexpr std::uint64_t kShortGapNs = 2000;

// A thread's implicit task has no id in the trace.
Id task_key(const Strand& strand, std::uint64_t task) {
  return task != 0 ? task : key_of(strand.here.location, 0);
}

}  // namespace

Teams::Teams(Stage& stage)
    : stage_(stage), members_(stage.strands.size()), last_ended_(stage.ranks.size()) {
  for (Member& member : members_) member.teams.push_back({std::make_shared<Team>()});
}

void Teams::fork(Strand& strand, std::uint64_t now) {
  Member& member = members_[strand.here.location];
  if (std::exchange(member.has_forked, true)) member.teams.pop_back();
  auto team = std::make_shared<Team>();
  team->fork = stage_.mark_at(strand, now);
  team->node = strand.stack.back().node;
  member.teams.push_back({std::move(team), true});
}

void Teams::announce(const Strand& strand, std::uint32_t team) {
  Member& member = members_[strand.here.location];
  member.announced = team;
  if (member.has_forked) member.teams.back().team->definition = team;
}

std::shared_ptr<Teams::Team> Teams::find_team(const Strand& strand) const {
  const std::uint32_t announced = members_[strand.here.location].announced;
  const bool is_listed = announced != kNoIndex && !stage_.definitions.teams[announced].empty();
  const std::uint32_t leader = is_listed ? stage_.definitions.teams[announced].front()
                                         : stage_.definitions.ranks[strand.rank].first_location;
  if (leader == kNoIndex || leader == strand.here.location ||
      stage_.strands[leader].rank != strand.rank) {
    return nullptr;
  }
  std::shared_ptr<Team> found;
  for (const Membership& each : members_[leader].teams) {
    if (each.leads && (!found || found->definition != announced)) found = each.team;
  }
  return found;
}

std::uint32_t Teams::join_team(Strand& strand, std::uint64_t now) {
  Member& member = members_[strand.here.location];
  std::shared_ptr<Team> team = member.has_forked ? nullptr : find_team(strand);
  if (!team) {
    // Some tools write no fork.
    if (!member.has_forked) fork(strand, now);
    member.has_forked = false;
    return strand.stack.back().node;
  }
  if (strand.stack.size() == 1) strand.is_worker = true;
  const std::uint32_t node = team->node;
  member.teams.push_back({std::move(team)});
  return node;
}

void Teams::enter(Strand& strand) {
  const Frame& frame = strand.stack.back();
  Membership& its = membership(strand);
  if (frame.kind == RegionKind::kOmpParallel) {
    if (!its.leads) stage_.follow(strand, its.team->fork, frame.cell);
    // The time before the fork is known by now to lead up to this region.
    if (its.leads && its.team->fork.time == strand.here.time) its.team->fork = strand.here;
  } else if (frame.kind == RegionKind::kOmpBarrier &&
             stage_.definitions.regions[frame.region].is_team_barrier) {
    its.team->last_work[its.barriers % 2] = strand.here;
    stage_.name_next_wait(strand.before_barrier, frame.node);
  } else if (frame.kind == RegionKind::kOmpLock) {
    members_[strand.here.location].asked_ns = strand.here.time;
  }
}

Cause Teams::cause_of_wait(const Strand& strand, std::uint64_t now) {
  const Frame& frame = strand.stack.back();
  const RegionDefinition& region = stage_.definitions.regions[frame.region];
  Membership& its = membership(strand);
  Cause cause;
  if (region.is_team_barrier) {
    cause.take_later(its.team->last_work[its.barriers++ % 2], WaitPattern::kOmpBarrier, now);
  } else if (region.name.ends_with("group")) {
    cause.take_later(its.team->last_task, WaitPattern::kOmpTasks, now);
  } else if (const Task* task = its.team->tasks.find(task_key(strand, frame.task))) {
    cause.take_later(task->child_end, WaitPattern::kOmpTasks, now);
  }
  return cause;
}

void Teams::pass_between_tasks(Strand& strand, std::uint64_t now, Cause cause) {
  const std::uint64_t since_ns = strand.here.time;
  if (now - since_ns >= kShortGapNs) return stage_.pass(strand, now, cause);
  stage_.pass(strand, now);
  if (cause.mark != nullptr && cause.mark->time > since_ns) {
    stage_.follow(strand, *cause.mark, strand.stack.back().cell);
  }
}

void Teams::leave(Strand& strand, std::uint64_t now) {
  const Frame& frame = strand.stack.back();
  Member& member = members_[strand.here.location];
  const std::uint64_t since_ns = strand.here.time;
  const Cause cause = frame.kind == RegionKind::kOmpBarrier ? cause_of_wait(strand, now) : Cause{};
  if (cause.pattern == WaitPattern::kOmpTasks) {
    pass_between_tasks(strand, now, cause);
  } else {
    stage_.pass(strand, now, cause);
  }
  if (frame.kind == RegionKind::kOmpParallel) {
    if (std::exchange(member.has_forked, false)) member.teams.pop_back();
    if (member.teams.size() > 1) member.teams.pop_back();
  } else if (frame.kind == RegionKind::kOmpTask) {
    Membership& its = member.teams.back();
    its.team->last_work[its.barriers % 2] = its.team->last_task = strand.here;
    if (Task* task = its.team->tasks.find(task_key(strand, frame.task))) task->ready = strand.here;
  } else if (frame.kind == RegionKind::kOmpLock) {
    member.asked_ns = 0;
  } else if (frame.kind == RegionKind::kPthreadWait && last_ended_[strand.rank].time > since_ns &&
             stage_.definitions.regions[frame.region].name.ends_with("join")) {
    stage_.follow(strand, last_ended_[strand.rank], frame.cell);
  }
}

void Teams::create_task(const Strand& strand, std::uint64_t task, std::uint64_t now) {
  FlatMap<Task>& tasks = membership(strand).team->tasks;
  const Id parent = task_key(strand, strand.task);
  if (strand.task == 0) tasks.add(parent);
  tasks[task_key(strand, task)] = {.ready = stage_.mark_at(strand, now), .parent = parent};
}

// A thread that was idle waited for the task to be made, or for one that it depends on to end.
void Teams::turn_to_task(Strand& strand, std::uint64_t task, std::uint64_t now) {
  const Frame& frame = strand.stack.back();
  Team& team = *membership(strand).team;
  Task* its = task == 0 || task == frame.task ? nullptr : team.tasks.find(task);
  if (its == nullptr) return;
  if (frame.kind == RegionKind::kOmpBarrier) {
    const WaitPattern pattern = stage_.definitions.regions[frame.region].is_team_barrier
                                    ? WaitPattern::kOmpBarrier
                                    : WaitPattern::kOmpTasks;
    Cause cause;
    cause.take_later(its->ready, pattern, now);
    // The trace has no dependences, but a task that lay there untouched must have had one.
    if (team.last_task.time > std::max(strand.here.time, its->ready.time) + kShortGapNs) {
      cause.take_later(team.last_task, pattern, now);
    }
    pass_between_tasks(strand, now, cause);
  }
  its->ready = {};
}

void Teams::end_task(const Strand& strand, std::uint64_t task, std::uint64_t now) {
  FlatMap<Task>& tasks = membership(strand).team->tasks;
  const Task* its = task == 0 ? nullptr : tasks.find(task);
  if (its == nullptr) return;
  if (Task* parent = its->parent == 0 ? nullptr : tasks.find(its->parent)) {
    parent->child_end = stage_.mark_at(strand, now);
  }
  tasks.erase(task);
}

void Teams::acquire(Strand& strand, std::uint64_t lock, std::uint64_t now) {
  Lock& its = locks_[combine(key_of(strand.rank, 0), lock)];
  // A release is written after the fact, so the next holder's record may come first.
  if (its.holder != kNoIndex && its.holder != strand.here.location) {
    its.released = stage_.mark_at(stage_.strands[its.holder], now);
  }
  if (std::exchange(members_[strand.here.location].asked_ns, 0) != 0 &&
      strand.stack.back().kind == RegionKind::kOmpLock) {
    stage_.pass(strand, now, {its.released ? &its.released : nullptr, WaitPattern::kOmpLock});
  }
  its = {strand.here.location};
}

void Teams::release(const Strand& strand, std::uint64_t lock, std::uint64_t now) {
  const Id key = combine(key_of(strand.rank, 0), lock);
  Lock* its = locks_.find(key);
  if (its == nullptr || its->holder != strand.here.location) return;
  *its = {kNoIndex, stage_.mark_at(strand, now)};
  // A release matters only to a thread that was waiting then, and still is.
  locks_.sweep([&](const Lock& each) {
    if (!each.released) return false;
    const Process& process = stage_.definitions.ranks[stage_.strands[each.released.location].rank];
    return std::ranges::none_of(
        std::span(members_).subspan(process.first_location, process.locations),
        [&](const Member& one) { return one.asked_ns != 0 && one.asked_ns < each.released.time; });
  });
}

void Teams::end_thread(const Strand& strand) {
  if (!strand.is_worker) last_ended_[strand.rank] = strand.here;
}

}  // namespace waitscope::trace
