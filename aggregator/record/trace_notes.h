#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "support/clock.h"
#include "support/id.h"

// What a thread keeps for the trace while the program runs: a stream of words, which becomes OTF2
// after the run. A record is one head, or a head that holds the length of the note that follows.
// Notes of an MPI call follow its end, since MPI is never kept waiting for them.
namespace waitscope::record::notes {

using Word = std::uint64_t;

inline constexpr int kCodeBits = 24;
inline constexpr int kValueBits = 40;

enum Code : std::uint32_t {
  // The value is the ticks since the last TimeBase.
  kLeave,
  kLeavePiece,  // The visit will go on.
  // The value identifies a task. They come before the entry into its region.
  kTaskStarts,
  kTaskResumes,
  // The value is the number of words that follow.
  kTimeBase,
  kFirstNote = kTimeBase,
  kFlush,
  kPause,
  kCount,
  kTransfer,
  kTeam,
  kTaskCreated,
  kTaskEnded,
  kLock,
  kGroup,
  kMembers,
  kCommunicator,
  kSkipped,
  kMessage,
  kRequestEnded,
  kCollective,
  kWindowEvent,
  // From here on, the entry into the node with this code; the value is as for kLeave.
  kFirstNode = 64,
  kLastNode = (1 << kCodeBits) - 1,
};

constexpr Word head(std::uint32_t code, std::uint64_t value) { return value << kCodeBits | code; }
constexpr std::uint32_t code_of(Word head) { return head & kLastNode; }
constexpr std::uint64_t value_of(Word head) { return head >> kCodeBits; }

inline constexpr std::size_t kMostNoteWords = 8;

// The stream that holds the process's pauses; the others have their threads' numbers.
inline constexpr std::uint32_t kPauseStream = 0xffffffff;

struct TimeBase {
  static constexpr Code kCode = kTimeBase;
  Ticks time;
};

struct Flush {
  static constexpr Code kCode = kFlush;
  Ticks begin;
  Ticks end;
};

// At each end of a pause.
struct Pause {
  static constexpr Code kCode = kPause;
  Ticks now;
  Ticks wall;
  Word is_paused;
};

// A counter's running total at the edge that follows.
struct Count {
  static constexpr Code kCode = kCount;
  Id event;
  std::int64_t total;
};

struct Transfer {
  static constexpr Code kCode = kTransfer;
  static constexpr Id kMpiIo = 0;
  Id file;
  std::uint64_t bytes : 63;
  std::uint64_t is_write : 1;
};

// Follows the entry into a parallel region. The first two are the same on all of its threads.
struct Team {
  static constexpr Code kCode = kTeam;
  std::uintptr_t address;
  Ticks fork;
  std::uint32_t number;
  std::uint32_t size;
};

// Of a deferred task. Others are created where they start.
struct TaskCreated {
  static constexpr Code kCode = kTaskCreated;
  std::uint64_t task;
  Ticks time;
};

// Other than by the end of a visit.
struct TaskEnded : TaskCreated {
  static constexpr Code kCode = kTaskEnded;
};

inline std::uint64_t task_at(const void* address) {
  return reinterpret_cast<std::uintptr_t>(address) / 8 % (std::uint64_t{1} << kValueBits);
}

struct Lock {
  static constexpr Code kCode = kLock;
  std::uint64_t lock;
  Ticks time : 63;
  std::uint64_t is_release : 1;
};

// World ranks, evenly spaced unless Members follow.
struct Group {
  static constexpr Code kCode = kGroup;
  Id id;
  std::uint64_t size;
  std::uint32_t first;
  std::uint32_t stride;
};

struct Members {
  static constexpr Code kCode = kMembers;
  std::array<std::uint32_t, 2 * kMostNoteWords> ranks;
};

// The communicator of the notes that follow.
struct Communicator {
  static constexpr Code kCode = kCommunicator;
  Id id;
  Id peers;
  Word is_inter;
};

// How many messages like the next one went by unrecorded.
struct Skipped {
  static constexpr Code kCode = kSkipped;
  std::uint64_t count;
};

struct Message {
  static constexpr Code kCode = kMessage;
  enum Kind : std::uint8_t { kSend, kFinishedSend, kPostedReceive, kReceive };
  std::uint32_t peer;
  std::uint32_t tag;
  std::uint64_t bytes : 62;
  Kind kind : 2;
  std::uint64_t request;  // 0 for a blocking call.
};

// Of a send or a collective, or of anything that was cancelled.
struct RequestEnded {
  static constexpr Code kCode = kRequestEnded;
  std::uint64_t request : 63;
  std::uint64_t was_cancelled : 1;
};

// In the order of OTF2_CollectiveOp.
inline constexpr std::array<std::string_view, 17> kCollectives = {"barrier",
                                                                  "bcast",
                                                                  "gather",
                                                                  "gatherv",
                                                                  "scatter",
                                                                  "scatterv",
                                                                  "allgather",
                                                                  "allgatherv",
                                                                  "alltoall",
                                                                  "alltoallv",
                                                                  "alltoallw",
                                                                  "allreduce",
                                                                  "reduce",
                                                                  "reduce_scatter",
                                                                  "scan",
                                                                  "exscan",
                                                                  "reduce_scatter_block"};
inline constexpr std::uint8_t kCreatesHandle = kCollectives.size();
inline constexpr std::uint8_t kAmongNeighbours = 0xff;  // OTF2 has no record for these.

// For the name of a collective MPI function, in any of its forms.
constexpr std::uint8_t collective_of(std::string_view function) {
  function.remove_prefix(std::string_view("MPI_").size());
  if (function.starts_with('I')) function.remove_prefix(1);
  for (const std::string_view suffix : {"_c", "_init"}) {
    if (function.ends_with(suffix)) function.remove_suffix(suffix.size());
  }
  function.remove_prefix(1);
  if (function.starts_with("eighbor")) return kAmongNeighbours;
  std::uint8_t index = 0;
  while (index < kCreatesHandle && kCollectives[index].substr(1) != function) ++index;
  return index;
}

static_assert(collective_of("MPI_Ibcast_c") == 1 && collective_of("MPI_Barrier_init") == 0);
static_assert(collective_of("MPI_Comm_split") == kCreatesHandle);

struct Collective {
  static constexpr Code kCode = kCollective;
  static constexpr std::uint32_t kRootIsSelf = 0xfffffffe;  // Both for intercommunicators.
  static constexpr std::uint32_t kRootIsInOwnGroup = 0xfffffffd;
  std::uint32_t operation;
  std::uint32_t root;
  std::uint64_t sequence;
  std::uint64_t sent;
  std::uint64_t received;
  std::uint64_t request;  // 0 for a blocking call.
};

struct WindowEvent {
  static constexpr Code kCode = kWindowEvent;
  static constexpr std::uint32_t kAllTargets = 0xffffffff;
  enum Kind : std::uint32_t {
    kCreate,
    kFree,
    kFence,
    kLock,
    kSharedLock,
    kUnlock,
    kComplete,
    kPut,
    kGet,
    kAccumulate,
    kFetchAndAccumulate,
    kCompareAndSwap,
  };
  Id window;
  Kind kind;
  std::uint32_t target;
  std::uint64_t sent;  // For a fence, its number.
  std::uint64_t received;
};

}  // namespace waitscope::record::notes
