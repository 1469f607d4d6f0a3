#pragma once

#include "reports/trace/replay/agenda.h"
#include "reports/trace/replay/feed.h"
#include "reports/trace/replay/ledger.h"

namespace waitscope::trace {

// A point that another thread may have waited for, and the critical path up to it.
struct Mark {
  PathStore::Path path;
  std::uint64_t time = 0;
  std::uint32_t location = kNoIndex;

  explicit operator bool() const { return location != kNoIndex; }
};

// What ended a wait.
struct Cause {
  const Mark* mark = nullptr;
  profile::WaitPattern pattern = profile::WaitPattern::kLateSender;

  void take_later(const Mark& other, profile::WaitPattern its_pattern, std::uint64_t now) {
    if (other && other.time <= now && (mark == nullptr || other.time > mark->time)) {
      *this = {&other, its_pattern};
    }
  }
};

struct Frame {
  std::uint32_t cell = 0;
  std::uint32_t node = 0;
  std::uint32_t region = kNoIndex;
  std::uint32_t parallel_node = 0;  // The innermost parallel region's, or 0.
  profile::RegionKind kind = profile::RegionKind::kThread;
  std::uint64_t enter_ns = 0;
  std::uint64_t task = 0;
};

// A location, as far as it has been replayed.
struct Strand {
  std::uint32_t rank = 0;
  std::vector<Frame> stack;     // The root first.
  Mark here;                    // Its time is booked up to here.
  std::uint64_t paused_ns = 0;  // Its rank's figure at that time.
  std::uint64_t task = 0;
  bool has_begun = false;
  bool is_worker = false;  // Idle outside regions.
  // The stretches since the last barrier, and those outside teams since the last MPI call.
  std::vector<std::uint32_t> before_barrier, before_mpi;
};

struct RankState {
  std::uint64_t shift_ns = 0;  // Added to its times, so that no effect comes before its cause.
  std::uint64_t counts_from_ns = 0;
  bool is_counting = true;
  bool is_paused = false;
  std::uint64_t paused_since = 0;
  std::uint64_t paused_ns = 0;  // In pauses that have ended.

  std::uint64_t paused_until(std::uint64_t time) const {
    return paused_ns + (is_paused && time > paused_since ? time - paused_since : 0);
  }
};

// What the parts of a replay share.
class Stage {
 public:
  Stage(const Archive& archive, const ReplayOptions& options);

  // Books the time up to `now` to the innermost region, as waiting for as long as the cause had not
  // happened. `stretch` is that region's last one by default.
  void pass(Strand& strand, std::uint64_t now, Cause cause = {}, std::uint32_t stretch = kNoIndex);
  // Where a strand is at a time between its events.
  Mark mark_at(const Strand& strand, std::uint64_t now);
  // Continues the strand's path from a mark that it has been spinning or sleeping for.
  void follow(Strand& strand, const Mark& mark, std::uint32_t cell);
  void name_next_wait(std::vector<std::uint32_t>& stretches, std::uint32_t node);

  // Notes that a rank's clock is behind, and moves it.
  void shift(std::uint32_t rank, std::uint64_t at_ns, std::uint64_t by_ns);
  // A rank that waits for another to be replayed is put off, until it is woken.
  void wake(std::uint32_t rank) { agenda.set(rank, 0); }
  void complain(const std::string& what);

  const Definitions& definitions;
  const bool is_waitscopes;
  Observer* const observer;
  PathStore paths;  // Before all that hold a path.
  Feed feed;
  Ledger ledger;
  std::vector<Strand> strands;
  std::vector<RankState> ranks;
  Agenda agenda;
  std::uint32_t paused_ranks = 0;
  bool saw_pause = false;
  std::string problem;
  // By rank: the whole shift from a time on, which leaves the shifts out. Thinned if many.
  ClockCorrections shifts;
  std::vector<bool> shifts_are_thinned;
  profile::ReplayRow totals{};
};

}  // namespace waitscope::trace
