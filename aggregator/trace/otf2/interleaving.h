#pragma once

#include <map>
#include <queue>

#include "aggregator/trace/otf2/thread_events.h"

namespace waitscope::trace::otf2 {

// Takes turns among a rank's threads so that their events are written in the order of time, which
// tells who is in a team, which task is at an address, and in which order a lock was held.
class Interleaving {
 public:
  // Reads a copy of the thread's stream ahead.
  void add(ThreadEvents& thread, NoteStream stream);
  void run();

 private:
  struct Turn {
    Ticks time;
    ThreadEvents* thread;

    bool operator<(const Turn& other) const { return time > other.time; }
  };

  using TeamKey = std::pair<Ticks, std::uintptr_t>;
  using Members = std::vector<std::pair<std::uint32_t, std::uint32_t>>;  // Number and thread.

  struct Team {
    Members members;
    std::vector<ThreadEvents*> waiting;
  };

  void arrive(ThreadEvents& thread, const ThreadEvents::Stop& stop);
  void release(std::map<TeamKey, Team>::iterator team);
  void join(ThreadEvents& thread, Members& members, Ticks time);

  std::priority_queue<Turn> ready_;
  std::map<TeamKey, Team> forming_;
  // Most threads enter a region at its fork. These teams have one that was made or freed later.
  std::map<TeamKey, Members> with_latecomers_;
  std::vector<std::uint32_t> threads_;
};

}  // namespace waitscope::trace::otf2
