#pragma once

#include <bit>

#include "aggregator/profile/row.h"

// Each rank's own MPI tables. Every rank in them is a rank of MPI_COMM_WORLD.
namespace waitscope::profile {

inline constexpr std::uint32_t kAnySource = 0xffffffff;
inline constexpr std::uint32_t kOutsideWorld = 0xfffffffe;  // A spawned or connected process.

// This rank's point-to-point traffic with one peer, which may be kOutsideWorld. The matrix is the
// `sent` columns; the `received` ones stand in for a sender whose tables are missing.
struct MessageRow {
  std::uint32_t peer;
  std::uint64_t messages_sent;
  std::uint64_t bytes_sent;
  std::uint64_t messages_received;
  std::uint64_t bytes_received;
  WAITSCOPE_TABLE(MessageRow, "messages", KEY(peer), SUM(messages_sent), SUM(bytes_sent),
                  SUM(messages_received), SUM(bytes_received));
};

// Message sizes are DetailRows of this metric, on the node that posted the operation: `index` is
// the bucket and `value` the number of messages. Bucket 0 is for 0 bytes and bucket i for 2^(i-1)
// up to 2^i - 1; the last has no upper end. A collective counts once, by the larger of its bytes
// sent and received. One-sided and MPI-IO calls have sizes too.
inline constexpr const char* kMessageSizes = "message_sizes";
inline constexpr std::uint32_t kSizeBuckets = 33;

constexpr std::uint32_t size_bucket(std::uint64_t bytes) {
  const auto width = static_cast<std::uint32_t>(std::bit_width(bytes));
  return width < kSizeBuckets ? width : kSizeBuckets - 1;
}

// The row that holds the totals of communicators past the first few thousand, once they are freed.
inline constexpr Id kOtherCommunicators = 1;

// A communicator that this rank belongs to, and this rank's totals on it. Its id is the same on
// all members, so the members are the ranks that have a row for it; `size` says if any is missing.
// MPI_COMM_SELF has one id everywhere, and size 1.
struct CommunicatorRow {
  Id id;
  std::string name;        // Given by MPI or by the program; often empty.
  std::string created_by;  // Such as "MPI_Comm_split"; empty for a predefined one.
  std::uint32_t size;      // Of both groups, for an intercommunicator.
  bool is_inter;
  bool is_freed;
  // Collectives entered, pauses included. A member whose count is below a WaitingRow's `sequence`
  // has not reached that collective.
  std::uint64_t sequence;
  std::uint64_t collectives;  // Measured ones, as are the totals below.
  std::uint64_t collective_bytes_sent;
  std::uint64_t collective_bytes_received;
  std::uint64_t messages_sent;
  std::uint64_t bytes_sent;
  std::uint64_t messages_received;
  std::uint64_t bytes_received;
  WAITSCOPE_TABLE(CommunicatorRow, "communicators", KEY(id), MOST(name), MOST(created_by),
                  MOST(size), MOST(is_inter), MOST(is_freed), MOST(sequence), SUM(collectives),
                  SUM(collective_bytes_sent), SUM(collective_bytes_received), SUM(messages_sent),
                  SUM(bytes_sent), SUM(messages_received), SUM(bytes_received));
};

// The numbers are stored.
enum class Awaited : std::uint8_t { kReceive = 1, kSend = 2, kCollective = 3 };

// What a thread's innermost open visit, a blocking MPI call, was waiting for when the figures were
// taken. MPI_Sendrecv and MPI_Waitall give several rows, of which some may be complete already;
// only the first 16 are kept. MPI_Finalize gives none: it waits for every rank.
struct WaitingRow {
  std::uint32_t thread;
  std::uint32_t index;
  Awaited what;
  Id communicator;
  std::uint32_t peer;      // Of a message; may be kAnySource or kOutsideWorld.
  std::int32_t tag;        // Of a message; -1 for any.
  std::uint64_t sequence;  // Of a collective; the first on a communicator is 1.
  WAITSCOPE_TABLE(WaitingRow, "waiting", KEY(thread), KEY(index), LEAST(what), LEAST(communicator),
                  LEAST(peer), LEAST(tag), LEAST(sequence));
};

}  // namespace waitscope::profile
