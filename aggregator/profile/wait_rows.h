#pragma once

#include "aggregator/profile/row.h"

// What each rank saw of its waits by itself. The analysis compares the ranks afterwards.
namespace waitscope::profile {

// Shared. One collective operation, as the ranks that called it from one node saw it. Every rank
// derives the same priority, so all keep the same operations.
struct CollectiveInstanceRow {
  std::uint64_t priority;  // A 32-bit hash, shifted left by `rarity`.
  Id instance;
  Id node;
  std::uint32_t rarity;  // Each step halves the chance of being kept.
  std::uint32_t members;
  std::uint64_t ranks;  // Those that gave a figure.
  std::uint64_t total_ns;
  std::uint64_t least_ns;
  std::uint32_t last_rank;  // The one that took least_ns, and so came last.
  static constexpr std::uint64_t kRowLimit = 4096;
  WAITSCOPE_TABLE(CollectiveInstanceRow, "collective_instances", KEY(priority), KEY(instance),
                  KEY(node), MOST(rarity), MOST(members), SUM(ranks), SUM(total_ns),
                  LEAST(least_ns), FOLLOW(last_rank));
};

// Per rank. Calls other than collectives that took long enough to have waited. A class is the
// number of binary digits, of the bytes and of the nanoseconds.
struct SlowCallRow {
  std::uint32_t thread;
  Id node;
  std::uint32_t size_class;
  std::uint32_t duration_class;
  std::uint64_t calls;
  std::uint64_t messages;
  std::uint64_t bytes;
  std::uint64_t total_ns;
  WAITSCOPE_TABLE(SlowCallRow, "slow_calls", KEY(thread), KEY(node), KEY(size_class),
                  KEY(duration_class), SUM(calls), SUM(messages), SUM(bytes), SUM(total_ns));
};

// Shared. The same calls over all sites, which tell how fast this job's messages can move.
struct TransferRow {
  std::uint32_t size_class;
  std::uint32_t duration_class;
  std::uint64_t calls;
  std::uint64_t bytes;
  std::uint64_t total_ns;
  WAITSCOPE_TABLE(TransferRow, "transfers", KEY(size_class), KEY(duration_class), SUM(calls),
                  SUM(bytes), SUM(total_ns));
};

// Per rank. The time of long calls, shared out among the peers whose messages they completed.
struct PeerWaitRow {
  Id node;
  std::uint32_t peer;
  bool is_receive;
  std::uint64_t total_ns;
  WAITSCOPE_TABLE(PeerWaitRow, "peer_waits", KEY(node), KEY(peer), KEY(is_receive), SUM(total_ns));
};

// Shared. Samples, by how long their thread was then held at its next barrier or its next burst of
// synchronising MPI calls. Those of the threads that were held least show what made them late.
struct LeadUpRow {
  Id first_call;
  Id longest_call;
  std::uint32_t duration_class;  // Of the whole burst.
  Id node;
  Id frame;
  std::uint64_t samples;
  std::uint64_t weight;  // As in a SampleRow.
  WAITSCOPE_TABLE(LeadUpRow, "lead_ups", KEY(first_call), KEY(longest_call), KEY(duration_class),
                  KEY(node), KEY(frame), SUM(samples), SUM(weight));
};

// Shared. What one reading of the clock takes, from which the tool's overhead is estimated.
struct ClockCostRow {
  std::uint64_t picoseconds;
  WAITSCOPE_TABLE(ClockCostRow, "clock_cost", LEAST(picoseconds));
};

// Names of the details of polls.
inline constexpr const char* kEmptyPollsMetric = "empty polls";
inline constexpr const char* kEmptyPollTimeMetric = "empty poll time";

}  // namespace waitscope::profile
