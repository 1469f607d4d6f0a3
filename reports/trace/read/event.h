#pragma once

#include <cstdint>

#include "reports/trace/read/definitions.h"

namespace waitscope::trace {

// Each comment names the fields of an Event that the type sets, `subject` first.
enum class EventType : std::uint8_t {
  kEnter,  // Region.
  kLeave,  // Region.
  kAlive,  // The thread or the program begins or ends.
  kPause,
  kResume,
  kFlush,       // `id` is the time at which it ended.
  kMetric,      // Metric; `amount` is its value. One event for each value of a record.
  kIo,          // `amount` is the bytes moved, and `is_write` says which way.
  kPut,         // Communicator, peer, amount.
  kGet,         // Communicator, peer, amount.
  kTaskSwitch,  // `id` is the task, or 0 for the thread's implicit one.
  kTaskCreate,  // `id` is the task.
  kTaskEnd,     // `id` is the task.

  kSend,            // Communicator, peer, tag, amount, skipped.
  kSendPost,        // The same, and `id` is the request.
  kSendEnd,         // `id` is the request.
  kReceive,         // Communicator, peer, tag, amount, skipped.
  kReceivePost,     // `id` is the request.
  kReceiveEnd,      // As kReceive, and `id` is the request.
  kCancel,          // `id` is the request.
  kCollective,      // Communicator, flow, peer (the root), amount (sent), received, sequence.
  kCollectivePost,  // `id` is the request; sequence.
  kCollectiveEnd,   // As kCollective without the sequence, and `id` is the request.
  kGroupSync,       // Communicator; `peer` is the group of MPI_Win_post, start, complete or wait.

  kFork,
  kJoin,
  kTeamBegin,  // Team, or kNoIndex.
  kTeamEnd,
  kAcquire,  // `id` is the lock and `tag` the number of the acquisition.
  kRelease,  // Likewise.
};

// Who needs whom in a collective operation.
enum class Flow : std::uint8_t {
  kNone,      // Nobody need wait, as in MPI_Comm_free.
  kAllToAll,  // Also barriers, fences and the making of communicators.
  kFromRoot,
  kToRoot,
  kScan,
};

struct Event {
  std::uint64_t time = 0;
  EventType type = EventType::kEnter;
  Flow flow = Flow::kNone;
  bool is_write = false;
  bool is_strict = false;  // The collective cannot end here before those that `flow` names began.
  std::uint32_t subject = 0;
  std::uint32_t peer = kNoIndex;  // A rank in the world.
  std::uint32_t tag = 0;
  std::uint64_t id = 0;
  std::uint64_t amount = 0;
  // Of a message, kSkippedAttribute; of a collective, kSequenceAttribute plus 1; 0 if absent.
  std::uint64_t count = 0;
  std::uint64_t received = 0;
};

}  // namespace waitscope::trace
