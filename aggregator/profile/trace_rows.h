#pragma once

#include "aggregator/profile/tables.h"

// What a replay of the run's trace found. Times leave out pauses and start-up.
namespace waitscope::profile {

// Shared. Present only if the whole trace was replayed, and so are the other tables.
struct ReplayRow {
  std::uint64_t events;
  std::uint64_t messages;
  std::uint64_t collectives;
  std::uint64_t flush_ns;  // That threads spent writing the trace.
  WAITSCOPE_TABLE(ReplayRow, "replay", MOST(events), MOST(messages), MOST(collectives),
                  MOST(flush_ns));
};

inline bool has_exact_waits(const Tables& shared) { return !shared.rows<ReplayRow>().empty(); }

// Why a thread waited. The numbers are stored.
enum class WaitPattern : std::uint8_t {
  kLateSender = 0,
  kLateReceiver = 1,
  kAllToAll = 2,  // For the last rank to reach a barrier or a collective in which all need all.
  kOneToAll = 3,
  kAllToOne = 4,
  kScan = 5,
  kOneSided = 6,  // At a fence, or for the other side of an epoch.
  kOmpBarrier = 7,
  kOmpTasks = 8,  // At a taskwait or a taskgroup's end.
  kOmpLock = 9,
};
inline constexpr std::size_t kWaitPatternCount = 10;

inline constexpr std::uint32_t kOtherRanks = 0xffffffff;

// Per rank.
struct ExactWaitRow {
  std::uint32_t thread;
  Id node;
  WaitPattern pattern;
  std::uint32_t late_rank;  // kOtherRanks past a limit on the ranks that are told apart.
  std::uint64_t waits;
  std::uint64_t wait_ns;
  WAITSCOPE_TABLE(ExactWaitRow, "exact_waits", KEY(thread), KEY(node), KEY(pattern), KEY(late_rank),
                  SUM(waits), SUM(wait_ns));
};

// Per rank. The time of the MPI calls in the trace.
struct TracedCallRow {
  std::uint32_t thread;
  Id node;
  std::uint64_t self_ns;
  // Of that, the calls whose other side the trace does not show, so that any of it may be waiting.
  std::uint64_t unpaired_ns;
  WAITSCOPE_TABLE(TracedCallRow, "traced_calls", KEY(thread), KEY(node), SUM(self_ns),
                  SUM(unpaired_ns));
};

// Per rank. The waiting that it caused in MPI calls, by the node where others waited.
struct CausedWaitRow {
  Id node;
  std::uint64_t wait_ns;
  WAITSCOPE_TABLE(CausedWaitRow, "caused_waits", KEY(node), SUM(wait_ns));
};

// Shared. A stretch is the self time of `node` that ends on entering `next`, or else (0) on
// leaving.
struct StretchRow {
  Id node;
  Id next;
  Id next_wait;           // The next barrier in a team, or else synchronising MPI call; or 0.
  std::uint64_t busy_ns;  // On all threads, without waiting.
  std::uint64_t critical_ns;
  WAITSCOPE_TABLE(StretchRow, "stretches", KEY(node), KEY(next), MOST(next_wait), SUM(busy_ns),
                  SUM(critical_ns));
};

// Per rank. Its part of StretchRow::critical_ns.
struct CriticalRow {
  std::uint32_t thread;
  Id node;
  Id next;
  std::uint64_t critical_ns;
  WAITSCOPE_TABLE(CriticalRow, "critical", KEY(thread), KEY(node), KEY(next), SUM(critical_ns));
};

// Shared. Where the critical path runs, from the beginning of the account, pauses included. Of a
// path that changes threads more often than kResolution times, only a sample is kept.
struct CriticalSegmentRow {
  std::uint64_t from_ns;
  std::uint64_t to_ns;
  std::uint64_t paused_ns;  // Of from_ns.
  std::uint32_t rank;
  std::uint32_t thread;
  static constexpr std::uint64_t kResolution = 2048;
  WAITSCOPE_TABLE(CriticalSegmentRow, "critical_segments", KEY(from_ns), MOST(to_ns),
                  FOLLOW(paused_ns), FOLLOW(rank), FOLLOW(thread));
};

}  // namespace waitscope::profile
