#pragma once

#include <array>
#include <bit>

#include "aggregator/profile/wait_rows.h"
#include "aggregator/record/thread.h"

// What the MPI layer tells of each call that can wait. Every hook comes after Thread::leave, and
// takes the Visit that it returned.
namespace waitscope::record::waits {

inline constexpr std::uint32_t kNoPeer = ~std::uint32_t{0};

// The messages that the current call has completed.
struct Completions {
  struct Peer {
    std::uint32_t rank;
    bool is_receive;
  };

  std::uint64_t count;
  std::uint64_t bytes;
  std::array<Peer, 32> peers;  // The latest ones.
};

struct HotState {
  Relaxed<Ticks> quick_below;    // 0 while samples are held for the next call.
  std::uint64_t priority_floor;  // Inverted, so that a new thread keeps every collective.
  Completions completed;
};

inline constinit thread_local HotState hot_state{};

struct CollectiveKey {
  Id instance;
  std::uint32_t rarity;

  std::uint64_t priority() const { return instance >> 32 << rarity; }
};

void note_collective(Thread& thread, const Visit& visit, CollectiveKey key, std::uint32_t members);
void note_call(Thread& thread, const Visit& visit);

// A blocking collective, MPI_Win_fence too. All members give the same `group` and `sequence`,
// which counts the group's collectives. Of an intercommunicator, `members` counts both sides.
[[gnu::always_inline]] inline void collective_ended(Thread& thread, const Visit& visit, Id group,
                                                    std::uint64_t sequence, std::uint32_t members) {
  // The chance of being kept falls as a node's visits grow, which leaves room for rare sites.
  const CollectiveKey key{
      combine(group, sequence),
      static_cast<std::uint32_t>(std::bit_width(visit.node->visits.get() | 1)) & 31};
  if (~key.priority() >= hot_state.priority_floor || hot_state.quick_below.get() == 0)
      [[unlikely]] {
    note_collective(thread, visit, key, members);
  }
}

// For each message that a call completed or a blocking probe found, before call_ended. `peer` is a
// world rank, or kNoPeer as for a non-blocking collective.
[[gnu::always_inline]] inline void message_completed(std::uint32_t peer, std::uint64_t bytes,
                                                     bool is_receive) {
  Completions& completed = hot_state.completed;
  completed.peers[completed.count++ % completed.peers.size()] = {peer, is_receive};
  completed.bytes += bytes;
}

// Any other call that can wait: blocking sends, receives and probes, MPI_Wait and its kin,
// neighbourhood collectives, one-sided synchronisation, and a poll that found something.
[[gnu::always_inline]] inline void call_ended(Thread& thread, const Visit& visit) {
  if (visit.duration() >= hot_state.quick_below.get()) [[unlikely]] {
    note_call(thread, visit);
  }
  hot_state.completed.count = 0;
  hot_state.completed.bytes = 0;
}

// A poll's region has these two details side by side, and `cells` points to the first.
inline constexpr Detail kEmptyPolls{profile::kEmptyPollsMetric};
inline constexpr Detail kEmptyPollTime{profile::kEmptyPollTimeMetric, profile::Unit::kNanoseconds};

[[gnu::always_inline]] inline void poll_found_nothing(const Visit& visit, Cell* cells) {
  cells[0].add(1);
  cells[1].add(visit.duration());
}

}  // namespace waitscope::record::waits
