#include "reports/trace/replay/threads.h"

#include <algorithm>

namespace waitscope::trace {
namespace {

using enum EventType;
using profile::RegionKind;

constexpr std::size_t kDeepestStack = 1 << 20;
constexpr std::size_t kFarthestLeave = 1024;  // Frames that a stray leave is looked for in.

}  // namespace

void Threads::show(const Strand& strand, Event event, std::uint64_t now) const {
  if (event.type == kFlush) event.id += now - event.time;
  event.time = now;
  stage_.observer->on_event(strand.here.location, strand.stack.back().node, event);
}

// A thread that is in no team is taken to have been started by the primary one.
void Threads::begin(Strand& strand, std::uint64_t now) {
  const Strand& primary = stage_.strands[stage_.definitions.ranks[strand.rank].first_location];
  if (&primary != &strand) strand.here.path = stage_.mark_at(primary, now).path;
  strand.here.time = now;
  strand.paused_ns = stage_.ranks[strand.rank].paused_until(now);
  strand.has_begun = true;
}

// Never after the next event, since ranks do not begin at quite the same time.
std::uint64_t Threads::account_begin(std::uint32_t location, std::size_t next_event) {
  const std::uint64_t end_ns = stage_.definitions.end_ns;
  const Event* next = stage_.feed.peek(location, next_event);
  return std::min(end_ns - std::min(account_ns_, end_ns), next == nullptr ? end_ns : next->time);
}

void Threads::begin_process(std::uint32_t rank) {
  if (account_ns_ == 0) return;
  const std::uint32_t primary = stage_.definitions.ranks[rank].first_location;
  const std::uint64_t begin_ns = account_begin(primary, 0);
  begin(stage_.strands[primary], begin_ns);
  stage_.ranks[rank].counts_from_ns = begin_ns;
}

// A session may also be opened in the middle of a run.
bool Threads::starts_mpi(const Frame& call, std::uint64_t now) const {
  return call.kind == RegionKind::kMpiLifecycle ||
         (account_ns_ != 0 && now + account_ns_ < stage_.definitions.end_ns &&
          stage_.definitions.regions[call.region].name == "MPI_Session_init");
}

// Waitscope sets itself up after the visit of MPI_Init has ended.
void Threads::begin_account(const Strand& strand) {
  stage_.ranks[strand.rank].counts_from_ns =
      std::max(strand.here.time, account_ns_ == 0 ? 0 : account_begin(strand.here.location, 1));
  const Process& process = stage_.definitions.ranks[strand.rank];
  for (std::uint32_t i = 0; i < process.locations; ++i) {
    stage_.ledger.clear(process.first_location + i);
    stage_.strands[process.first_location + i].here.path = {};
  }
}

void Threads::end_account(const Strand& strand) {
  if (std::exchange(stage_.ranks[strand.rank].is_counting, false) &&
      strand.here.time >= last_end_.time) {
    last_end_ = strand.here;
  }
}

void Threads::enter(Strand& strand, std::uint32_t region, std::uint64_t now) {
  Ledger& ledger = stage_.ledger;
  const RegionKind kind = ledger.kind_of(region);
  const Frame outer = strand.stack.back();
  if (strand.stack.size() == kDeepestStack) throw TraceError("its regions are never left");
  if (!is_mpi(kind)) mpi_.end_polls(strand);
  const bool is_parallel = kind == RegionKind::kOmpParallel;
  const std::uint32_t parent = is_parallel                    ? teams_.join_team(strand, now)
                               : kind == RegionKind::kOmpTask ? outer.parallel_node
                                                              : outer.node;
  const std::uint32_t node = ledger.node_of(parent, region);
  const std::uint32_t stretch = ledger.stretch_towards(outer.cell, node);
  stage_.pass(strand, now, {}, stretch);
  if (is_parallel) strand.task = 0;
  strand.stack.push_back({ledger.stretches[stretch].next_cell, node, region,
                          is_parallel ? node : outer.parallel_node, kind, now, strand.task});
  if (is_openmp(kind)) return teams_.enter(strand);
  if (!is_mpi(kind)) return;
  if (synchronises(kind) || kind == RegionKind::kMpiLifecycle) {
    stage_.name_next_wait(strand.before_mpi, node);
  }
  if (kind == RegionKind::kMpiLifecycle &&
      stage_.definitions.regions[region].name == "MPI_Finalize") {
    end_account(strand);
  }
  mpi_.enter(strand);
}

void Threads::leave_innermost(Strand& strand, std::uint64_t now, const Event* event) {
  const Frame frame = strand.stack.back();
  if (is_mpi(frame.kind)) {
    mpi_.leave(strand, now);
  } else if (frame.kind >= RegionKind::kOmpParallel) {
    teams_.leave(strand, now);
  } else {
    stage_.pass(strand, now);
  }
  if (stage_.observer != nullptr) {
    if (event != nullptr) show(strand, *event, now);
    stage_.observer->on_visit(strand.here.location, frame.node, frame.enter_ns, now, true);
  }
  strand.stack.pop_back();
  if (frame.kind == RegionKind::kOmpParallel) strand.task = strand.stack.back().task;
  if (is_mpi(frame.kind) && starts_mpi(frame, now) && stage_.ranks[strand.rank].is_counting) {
    begin_account(strand);
  }
}

// Other tools leave regions that they never entered, and skip the ends of others.
void Threads::leave(Strand& strand, const Event& event, std::uint64_t now) {
  std::vector<Frame>& stack = strand.stack;
  if (stack.back().region != event.subject) [[unlikely]] {
    if (stage_.is_waitscopes) stage_.complain("a region is left that is not the innermost one");
    const auto last =
        stack.rbegin() + static_cast<std::ptrdiff_t>(std::min(stack.size(), kFarthestLeave));
    if (std::ranges::find(stack.rbegin(), last, event.subject, &Frame::region) == last) return;
    while (stack.back().region != event.subject) leave_innermost(strand, now, nullptr);
  }
  leave_innermost(strand, now, &event);
}

// Score-P suspends an untied task with its regions open, and may resume it on another thread.
void Threads::switch_task(Strand& strand, std::uint64_t task, std::uint64_t now) {
  teams_.turn_to_task(strand, task, now);
  strand.task = task;
  std::vector<Frame>& stack = strand.stack;
  if (stage_.is_waitscopes || stack.back().task == task) return;
  const auto key = [&](std::uint64_t id) { return combine(key_of(strand.rank, 0), id); };
  const std::uint32_t location = strand.here.location;
  if (std::ranges::find(stack.rbegin(), stack.rend(), task, &Frame::task) != stack.rend()) {
    stage_.pass(strand, now);
    for (; stack.back().task != task; stack.pop_back()) {
      const Frame& frame = stack.back();
      suspended_[key(frame.task)].push_back(frame);
      if (stage_.observer == nullptr) continue;
      stage_.observer->on_visit(location, frame.node, frame.enter_ns, now, false);
    }
  } else if (auto resumed = suspended_.extract(key(task))) {
    stage_.pass(strand, now);
    for (auto frame = resumed.mapped().rbegin(); frame != resumed.mapped().rend(); ++frame) {
      frame->cell = stage_.ledger.cell_of(location, frame->node);
      frame->enter_ns = now;
      stack.push_back(*frame);
    }
  }
}

void Threads::pause(const Strand& strand, bool is_paused, std::uint64_t now) {
  RankState& rank = stage_.ranks[strand.rank];
  if (rank.is_paused == is_paused) return;
  rank.paused_ns = rank.paused_until(now);
  rank.paused_since = now;
  rank.is_paused = is_paused;
  stage_.paused_ranks += is_paused ? 1 : -1;
  stage_.saw_pause = true;
}

void Threads::apply(Strand& strand, const Event& event) {
  const std::uint64_t now =
      std::max(event.time + stage_.ranks[strand.rank].shift_ns, strand.here.time);
  if (!strand.has_begun) [[unlikely]]
    begin(strand, now);
  switch (event.type) {
    case kEnter:
      enter(strand, event.subject, now);
      break;
    case kLeave:
      return leave(strand, event, now);
    case kAlive:
      stage_.pass(strand, now);
      break;
    case kPause:
    case kResume:
      pause(strand, event.type == kPause, now);
      break;
    case kFlush:
      stage_.totals.flush_ns += event.id - event.time;
      break;
    case kTaskSwitch:
      switch_task(strand, event.id, now);
      break;
    case kTaskCreate:
      teams_.create_task(strand, event.id, now);
      break;
    case kTaskEnd:
      teams_.end_task(strand, event.id, now);
      break;
    case kFork:
      teams_.fork(strand, now);
      break;
    case kTeamBegin:
      teams_.announce(strand, event.subject);
      break;
    case kAcquire:
      teams_.acquire(strand, event.id, now);
      break;
    case kRelease:
      teams_.release(strand, event.id, now);
      break;
    default:
      if (event.type < kSend || event.type > kGroupSync) break;
      // A record outside any call stands for a call of no length.
      if (!is_mpi(strand.stack.back().kind)) stage_.pass(strand, now);
      mpi_.record(strand, event);
  }
  if (stage_.observer != nullptr) show(strand, event, now);
}

void Threads::end(Strand& strand) {
  mpi_.end_polls(strand);
  while (strand.stack.size() > 1) leave_innermost(strand, strand.here.time, nullptr);
  teams_.end_thread(strand);
}

void Threads::end_process(std::uint32_t rank) {
  Strand& primary = stage_.strands[stage_.definitions.ranks[rank].first_location];
  if (!primary.has_begun) return;
  // A program without MPI goes on after its last event.
  const RankState& state = stage_.ranks[rank];
  if (account_ns_ != 0 && stage_.ranks.size() == 1 && state.is_counting && !state.is_paused) {
    stage_.pass(primary, std::max(state.counts_from_ns + account_ns_, primary.here.time));
  }
  end_account(primary);
}

}  // namespace waitscope::trace
