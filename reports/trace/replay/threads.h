#pragma once

#include <unordered_map>

#include "reports/trace/replay/mpi_calls.h"
#include "reports/trace/replay/teams.h"

namespace waitscope::trace {

// Applies events to strands: keeps their stacks and their ranks' accounts, and passes the rest on.
class Threads {
 public:
  Threads(Stage& stage, std::uint64_t account_ns)
      : stage_(stage), account_ns_(account_ns), mpi_(stage), teams_(stage) {}

  MpiCalls& mpi() { return mpi_; }
  void begin_process(std::uint32_t rank);
  // `event` is a copy of the next one in the strand's feed.
  void apply(Strand& strand, const Event& event);
  void end(Strand& strand);
  void end_process(std::uint32_t rank);
  // The end of the account of the rank that came last.
  const Mark& last_end() const { return last_end_; }

 private:
  void begin(Strand& strand, std::uint64_t now);
  void enter(Strand& strand, std::uint32_t region, std::uint64_t now);
  void leave(Strand& strand, const Event& event, std::uint64_t now);
  void leave_innermost(Strand& strand, std::uint64_t now, const Event* event);
  void switch_task(Strand& strand, std::uint64_t task, std::uint64_t now);
  void pause(const Strand& strand, bool is_paused, std::uint64_t now);
  std::uint64_t account_begin(std::uint32_t location, std::size_t next_event);
  bool starts_mpi(const Frame& call, std::uint64_t now) const;
  void begin_account(const Strand& strand);
  void end_account(const Strand& strand);
  void show(const Strand& strand, Event event, std::uint64_t now) const;

  Stage& stage_;
  std::uint64_t account_ns_;
  MpiCalls mpi_;
  Teams teams_;
  std::unordered_map<Id, std::vector<Frame>> suspended_;  // The open regions of untied tasks.
  Mark last_end_;
};

}  // namespace waitscope::trace
