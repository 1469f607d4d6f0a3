#pragma once

#include "reports/trace/replay/collectives.h"
#include "reports/trace/replay/messages.h"

namespace waitscope::trace {

// Follows what MPI calls start and complete, and finds what each one waited for.
class MpiCalls {
 public:
  explicit MpiCalls(Stage& stage);

  // Whether the strand's next event, which enters or leaves a call, must wait until all other ranks
  // have come as far. Most need not, and each change of rank costs cache misses.
  bool must_enter_in_turn(const Strand& strand, profile::RegionKind kind);
  bool must_leave_in_turn(const Strand& strand) const;

  // After the strand has entered an MPI call, which is the next event of its feed.
  void enter(Strand& strand);
  // For the events from kSend to kGroupSync.
  void record(Strand& strand, const Event& event);
  // Whether all that the call needed has been replayed. If not, its rank will be woken. Moves the
  // rank's clock if the call would end too early.
  bool is_ready(Strand& strand, bool gives_up);
  // Books the call's time.
  void leave(Strand& strand, std::uint64_t now);
  // The strand turns to something other than polling.
  void end_polls(Strand& strand) {
    if (!calls_[strand.here.location].polls.empty()) book_polls(strand, {});
  }

 private:
  // Something that a call completes. One of `transfer` and `attendance` is set, or else `event` is
  // a kGroupSync or has no other side in the trace.
  struct Part {
    Event event;
    TransferPointer transfer;
    Attendance attendance;
  };
  struct Call {
    std::vector<Part> parts;
    std::size_t ready = 0;     // The parts that is_ready() has passed.
    std::size_t foreseen = 0;  // Records that enter() has handled, and that are still to come.
    // The empty polls in a row: their time by cell.
    std::vector<std::pair<std::uint32_t, std::uint64_t>> polls;
    std::uint64_t poll_count = 0;
    std::uint64_t polling_since = 0;
  };
  enum class Role : std::uint8_t { kOther, kProbe, kExpose, kAccess, kComplete, kCollect };

  Role role_of(const Strand& strand) const;
  Id request_key(const Strand& strand, EventType post, std::uint64_t id) const;
  Part start(Strand& strand, const Event& event);
  void post(Strand& strand, const Event& event);
  void complete(Strand& strand, const Event& event);
  // False if the trace does not show the other side.
  bool find_cause(const Strand& strand, const Part& part, std::uint64_t now, Cause& cause);
  bool find_message_cause(const Strand& strand, const Part& part, std::uint64_t now, Cause& cause);
  const Transfer* probed_message(const Strand& strand);
  void add_empty_poll(Strand& strand, std::uint64_t now);
  void book_polls(Strand& strand, Cause cause);

  Stage& stage_;
  Messages messages_;
  Collectives collectives_;
  std::vector<Role> roles_;  // By region.
  std::vector<Call> calls_;  // By location.
  bool posts_collectives_ = false;
  FlatMap<Part> requests_;
  FlatMap<Mark> epochs_;  // The latest MPI_Win_post and MPI_Win_complete of each window and rank.
};

}  // namespace waitscope::trace
