#include "reports/trace/import/traffic.h"

#include <algorithm>

namespace waitscope::trace {
namespace {

// A trace that records no completions must not grow the table without end.
constexpr std::size_t kMostOpenRequests = 1 << 20;

void add_bytes(NodeTally& tally, std::uint64_t sent, std::uint64_t received) {
  tally.row.bytes_sent += sent;
  tally.row.bytes_received += received;
}

void add_transfer(ThreadTally& caller, NodeTally& poster, std::uint64_t sent,
                  std::uint64_t received) {
  add_bytes(poster, sent, received);
  const std::uint64_t bytes = std::max(sent, received);
  poster.sizes.resize(profile::kSizeBuckets);
  ++poster.sizes[profile::size_bucket(bytes)];
  ++caller.call_messages;
  caller.call_bytes += bytes;
}

std::uint32_t peer_of(const Event& event) {
  return event.peer == kNoIndex ? profile::kOutsideWorld : event.peer;
}

void count_sent(auto& row, std::uint64_t bytes) {
  ++row.messages_sent;
  row.bytes_sent += bytes;
}

void count_received(auto& row, std::uint64_t bytes) {
  ++row.messages_received;
  row.bytes_received += bytes;
}

}  // namespace

void add_traffic(Tallies& tallies, RankTally& rank, std::uint32_t location, std::uint32_t node,
                 const Event& event) {
  using enum EventType;
  ThreadTally& thread = tallies.threads[location];
  const auto poster = [&]() -> NodeTally& {
    const bool is_posted = event.type == kReceiveEnd || event.type == kCollectiveEnd;
    const auto request = is_posted ? rank.requests.find(event.id) : rank.requests.end();
    if (request == rank.requests.end()) return thread.of(node);
    const RankTally::Poster posted = request->second;
    rank.requests.erase(request);
    return tallies.threads[posted.location].of(posted.node);
  };
  switch (event.type) {
    case kSend:
    case kSendPost:
      count_sent(rank.peers[peer_of(event)], event.amount);
      count_sent(rank.communicators[event.subject], event.amount);
      [[fallthrough]];
    case kPut:
      return add_transfer(thread, poster(), event.amount, 0);
    case kReceive:
    case kReceiveEnd:
      tallies.receives_ended += event.type == kReceiveEnd ? 1 : 0;
      count_received(rank.peers[peer_of(event)], event.amount);
      count_received(rank.communicators[event.subject], event.amount);
      [[fallthrough]];
    case kGet:
      return add_transfer(thread, poster(), 0, event.amount);
    case kCollective:
    case kCollectiveEnd: {
      profile::CommunicatorRow& row = rank.communicators[event.subject];
      ++row.collectives;
      row.collective_bytes_sent += event.amount;
      row.collective_bytes_received += event.received;
      if (event.amount == 0 && event.received == 0) return static_cast<void>(poster());
      return add_transfer(thread, poster(), event.amount, event.received);
    }
    case kReceivePost:
    case kCollectivePost:
      tallies.receives_posted += event.type == kReceivePost ? 1 : 0;
      if (rank.requests.size() < kMostOpenRequests) rank.requests[event.id] = {location, node};
      return;
    case kCancel:
      rank.requests.erase(event.id);
      return;
    case kIo:
      return add_bytes(thread.of(node), event.is_write ? event.amount : 0,
                       event.is_write ? 0 : event.amount);
    default:
      return;
  }
}

}  // namespace waitscope::trace
