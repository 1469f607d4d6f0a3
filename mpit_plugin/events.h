#pragma once

#include <algorithm>

#include "mpit_plugin/call.h"
#include "mpit_plugin/tracing.h"

// Every byte and message is counted here, and only here. `call` is the call in progress, and `node`
// that of the call that posted the operation.
namespace waitscope::mpi {

// With a `sign` of -1, it takes back what was counted.
[[gnu::always_inline]] inline void count_volume(record::Node& node, Volume volume, int sign = 1) {
  if (volume.sent != 0) node.bytes_sent.add(sign * volume.sent);
  if (volume.received != 0) node.bytes_received.add(sign * volume.received);
  node.details[profile::size_bucket(std::max(volume.sent, volume.received))].add(sign);
}

[[gnu::always_inline]] inline void count_in(Tally& tally, std::uint64_t bytes, int sign = 1) {
  tally.count.add(sign);
  tally.bytes.add(sign * bytes);
}

[[gnu::always_inline]] inline CommunicatorTotals& totals_of(Call& call, const Communicator* which) {
  return call.state->by_communicator.of(call.thread->arena(), word_of(which));
}

[[gnu::always_inline]] inline void count_send(Call& call, record::Node& node, const Envelope& to,
                                              std::uint64_t bytes, int sign = 1) {
  const std::uint32_t peer = to.peers->world_rank(to.rank);
  count_volume(node, {.sent = bytes}, sign);
  count_in(call.state->by_peer.of(call.thread->arena(), peer).sent, bytes, sign);
  count_in(totals_of(call, to.communicator).sent, bytes, sign);
}

[[gnu::always_inline]] inline void send_posted(Call& call, const Envelope& to,
                                               std::uint64_t bytes) {
  if (clock::is_running()) count_send(call, *call.node, to, bytes);
}

[[gnu::always_inline]] inline void send_completed(const Envelope& to, std::uint64_t bytes) {
  record::waits::message_completed(to.peers->world_rank(to.rank), bytes, false);
}

// `node` is null if the receive was posted during a pause.
[[gnu::always_inline]] inline void receive_completed(Call& call, record::Node* node,
                                                     const Envelope& from, int source,
                                                     std::uint64_t bytes) {
  const std::uint32_t peer = from.peers->world_rank(source);
  record::waits::message_completed(peer, bytes, true);
  if (node == nullptr || !clock::is_running()) return;
  count_volume(*node, {.received = bytes});
  count_in(call.state->by_peer.of(call.thread->arena(), peer).received, bytes);
  count_in(totals_of(call, from.communicator).received, bytes);
}

// The same for a blocking receive.
[[gnu::always_inline]] inline void message_received(Call& call, const Envelope& from,
                                                    const MPI_Status& status) {
  receive_completed(call, call.node, from, status.MPI_SOURCE, bytes_in(status));
  if (record::is_tracing) [[unlikely]] {
    tracing::receive(call, from, status);
  }
}

[[gnu::always_inline]] inline void collective_posted(Call& call, const Communicator& communicator,
                                                     Volume volume) {
  if (!clock::is_running()) return;
  count_volume(*call.node, volume);
  CommunicatorTotals& totals = totals_of(call, &communicator);
  count_in(totals.collectives, volume.sent);
  totals.collective_bytes_received.add(volume.received);
}

[[gnu::always_inline]] inline void note_arrival(Call& call, const Communicator& communicator,
                                                Volume volume = {}, int root = 0) {
  record::waits::collective_ended(*call.thread, call.visit, communicator.id,
                                  communicator.sequence.get(), communicator.size());
  if (record::is_tracing) [[unlikely]] {
    tracing::collective(call, communicator, volume, root);
  }
}

// To or from a window or a file.
inline void data_moved(record::Node* node, Volume volume) {
  if (node != nullptr && clock::is_running()) count_volume(*node, volume);
}

inline void file_accessed(Call& call, record::Node* node, Operation::Kind direction,
                          const MPI_Status& status) {
  const std::uint64_t bytes = bytes_in(status);
  const bool is_write = direction == Operation::kWrite;
  data_moved(node, is_write ? Volume{.sent = bytes} : Volume{.received = bytes});
  if (record::is_tracing) tracing::file_access(call, bytes, is_write);
}

// Makes `request` active, as posted by `call`.
[[gnu::always_inline]] inline void activate(Call& call, Request& request) {
  request.operation.node = clock::is_running() ? call.node : nullptr;
  request.operation.thread = call.thread;
  request.stamp.set(std::uint64_t{call.thread->index} << 44 | ++call.state->postings);
}

// For every call that makes a request, so that its handle loses any earlier meaning.
[[gnu::always_inline]] inline void request_made(Call& call, MPI_Request handle,
                                                const Operation& operation) {
  if (is_shared(handle)) {
    if (record::is_tracing) [[unlikely]] {
      Operation finished = operation;
      tracing::posting(call, handle, finished);
    }
    return;
  }
  Request* request = requests.find_or_add(handle);
  if (request == nullptr) return;
  // Member by member, since a wide copy of a temporary that was just filled stalls.
  Operation& kept = request->operation;
  kept.kind = operation.kind;
  kept.is_persistent = operation.is_persistent;
  kept.is_partitioned = operation.is_partitioned;
  kept.is_cancelled = false;
  kept.collective = operation.collective;
  kept.envelope.communicator = operation.envelope.communicator;
  kept.envelope.peers = operation.envelope.peers;
  kept.envelope.rank = operation.envelope.rank;
  kept.envelope.tag = operation.envelope.tag;
  kept.volume.sent = operation.volume.sent;
  kept.volume.received = operation.volume.received;
  kept.sequence = operation.sequence;
  if (operation.is_persistent) return request->stamp.set(0);
  activate(call, *request);
  if (record::is_tracing) [[unlikely]] {
    tracing::posting(call, handle, kept);
  }
}

// The calling thread's node for the path that posted an operation, or null.
[[gnu::always_inline]] inline record::Node* posting_node(Call& call, const Operation& operation) {
  if (operation.thread == call.thread || operation.node == nullptr) return operation.node;
  return &call.thread->tree().mirror(*operation.node);
}

// Has MPI fill `stand_in` if the program ignores the status. Gives the one that will be filled.
[[gnu::always_inline]] inline MPI_Status* ensure_status(Word& argument, MPI_Status* stand_in) {
  if (as<MPI_Status*>(argument) == MPI_STATUS_IGNORE) argument = word_of(stand_in);
  return as<MPI_Status*>(argument);
}

}  // namespace waitscope::mpi
