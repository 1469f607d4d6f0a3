#pragma once

#include <array>
#include <memory>

#include "reports/trace/replay/stage.h"

namespace waitscope::trace {

// Follows forks, barriers, tasks and locks, and finds what each thread waited for. A rank's threads
// share a clock and are replayed in its order, so a cause has always been seen before its effect.
class Teams {
 public:
  explicit Teams(Stage& stage);

  void fork(Strand& strand, std::uint64_t now);
  void announce(const Strand& strand, std::uint32_t team);
  // Before the strand enters a parallel region. Gives the node that the region lies under.
  std::uint32_t join_team(Strand& strand, std::uint64_t now);
  // After it has entered, and before it leaves, any region of OpenMP or pthreads.
  void enter(Strand& strand);
  void leave(Strand& strand, std::uint64_t now);

  void create_task(const Strand& strand, std::uint64_t task, std::uint64_t now);
  void turn_to_task(Strand& strand, std::uint64_t task, std::uint64_t now);
  void end_task(const Strand& strand, std::uint64_t task, std::uint64_t now);
  void acquire(Strand& strand, std::uint64_t lock, std::uint64_t now);
  void release(const Strand& strand, std::uint64_t lock, std::uint64_t now);
  void end_thread(const Strand& strand);

 private:
  struct Task {
    Mark ready;  // Its creation, or the end of its last piece.
    Mark child_end;
    Id parent = 0;
  };
  struct Team {
    Mark fork;
    std::uint32_t node = 0;
    std::uint32_t definition = kNoIndex;
    // The last arrival or task at even and odd barriers: a thread may be one barrier ahead.
    std::array<Mark, 2> last_work;
    Mark last_task;
    FlatMap<Task> tasks;
  };
  struct Membership {
    std::shared_ptr<Team> team;
    bool leads = false;
    std::uint32_t barriers = 0;
  };
  struct Member {
    std::vector<Membership> teams;  // The innermost last; the first stands for no team.
    bool has_forked = false;        // The last of `teams` has not been entered yet.
    std::uint32_t announced = kNoIndex;
    std::uint64_t asked_ns = 0;  // For a lock that it does not have yet.
  };
  struct Lock {
    std::uint32_t holder = kNoIndex;
    Mark released;
  };

  Membership& membership(const Strand& strand) {
    return members_[strand.here.location].teams.back();
  }
  std::shared_ptr<Team> find_team(const Strand& strand) const;
  Cause cause_of_wait(const Strand& strand, std::uint64_t now);
  void pass_between_tasks(Strand& strand, std::uint64_t now, Cause cause);

  Stage& stage_;
  std::vector<Member> members_;   // By location.
  std::vector<Mark> last_ended_;  // By rank: the end of a thread.
  FlatMap<Lock> locks_;
};

}  // namespace waitscope::trace
