#include "aggregator/record/waits.h"

#include <algorithm>

#include "aggregator/record/per_thread.h"
#include "aggregator/record/tool_scope.h"
#include "aggregator/record/waits_state.h"

namespace waitscope::record::waits {
namespace {

constexpr Ticks kSlowCall = 1 << 13;  // About 3 µs. Anything shorter is transfer.
constexpr Ticks kLongCall = 1 << 15;
constexpr std::size_t kMostPeerWaits = 4096;

void add_slow_call(State& state, Arena& arena, const Visit& visit, const Completions& completed) {
  const auto size_class = static_cast<std::uint32_t>(std::bit_width(completed.bytes));
  const Id id = visit.node->id + size_class * 64 + std::bit_width(visit.duration());
  SlowCalls* calls = state.slow_calls.find(id);
  if (calls == nullptr)
    calls = state.slow_calls.add(arena, Need::kSite, id, visit.node, size_class);
  if (calls == nullptr) return;
  calls->calls.add(1);
  calls->messages.add(completed.count);
  calls->bytes.add(completed.bytes);
  calls->ticks.add(visit.duration());
}

// Which message came last is not known, so all share the time: the receives, if there are any.
void add_peer_waits(State& state, Arena& arena, const Visit& visit, const Completions& completed) {
  const std::span peers(completed.peers.data(), std::min(completed.count, completed.peers.size()));
  const std::size_t receives = std::ranges::count(peers, true, &Completions::Peer::is_receive);
  for (const Completions::Peer& peer : peers) {
    if (peer.rank == kNoPeer || peer.is_receive != (receives > 0)) continue;
    const Id id = combine(visit.node->id + peer.is_receive, peer.rank);
    PeerWait* wait = state.peer_waits.find(id);
    if (wait == nullptr && state.peer_waits.size() < kMostPeerWaits) {
      wait = state.peer_waits.add(arena, Need::kDetail, id, visit.node, peer);
    }
    if (wait != nullptr)
      wait->ticks.add(visit.duration() / (receives > 0 ? receives : peers.size()));
  }
}

void pass_to_lead_ups(State& state, Arena& arena, const Visit& visit, bool ends_burst) {
  if (state.lead_ups.awaits_mpi_call()) state.lead_ups.mpi_call_ended(arena, visit);
  if (ends_burst) state.lead_ups.end_burst(arena);
  hot_state.quick_below.set(state.lead_ups.awaits_mpi_call() ? 0 : kSlowCall);
}

}  // namespace

void note_collective(Thread& thread, const Visit& visit, CollectiveKey key, std::uint32_t members) {
  const ToolScope scope;
  State* state = PerThread<State>::get(thread);
  if (state == nullptr) return;
  if (visit.duration() > 0 || !clock::paused()) {
    state->collectives.add(thread.arena(), {key, members, visit.node, visit.duration()});
  }
  hot_state.priority_floor = ~state->collectives.priority_limit();
  pass_to_lead_ups(*state, thread.arena(), visit, true);
}

void note_call(Thread& thread, const Visit& visit) {
  const ToolScope scope;
  State* state = PerThread<State>::get(thread);
  if (state == nullptr) return;
  Arena& arena = thread.arena();
  if (visit.duration() >= kSlowCall) add_slow_call(*state, arena, visit, hot_state.completed);
  if (visit.duration() >= kLongCall) add_peer_waits(*state, arena, visit, hot_state.completed);
  pass_to_lead_ups(*state, arena, visit, false);
}

}  // namespace waitscope::record::waits
