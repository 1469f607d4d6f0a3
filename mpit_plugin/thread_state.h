#pragma once

#include "aggregator/record/id_table.h"
#include "mpit_plugin/operation.h"

namespace waitscope::mpi {

struct Tally {
  record::Cell count;
  record::Cell bytes;
};

struct PeerTotals {
  Tally sent;
  Tally received;
};

struct CommunicatorTotals : PeerTotals {
  Tally collectives;  // With the bytes sent.
  record::Cell collective_bytes_received;
};

// An IdTable that never fails, and is quickest for the key that it was last asked for.
template <typename Value>
class Totals {
 public:
  [[gnu::always_inline]] Value& of(record::Arena& arena, Id key) {
    if (key != last_key_) [[unlikely]] {
      move_to(arena, key);
    }
    return *last_;
  }

  const record::IdTable<Value>& all() const { return table_; }

 private:
  [[gnu::noinline]] void move_to(record::Arena& arena, Id key) {
    last_key_ = key;
    last_ = table_.find_or_add(arena, record::Need::kEssential, key);
    if (last_ == nullptr) last_ = &lost_;
  }

  Id last_key_ = ~Id{0};
  Value* last_ = &lost_;
  record::IdTable<Value> table_;
  Value lost_;
};

// Room for one call's arrays. It only grows, and what it leaves behind stays readable.
template <typename T>
class Scratch {
 public:
  // Null only if the kernel gives no memory.
  [[gnu::always_inline]] T* reserve(record::Arena& arena, std::size_t count) {
    return count <= capacity_ ? items_ : grow(arena, count);
  }

  T* data() const { return items_; }

 private:
  [[gnu::noinline]] T* grow(record::Arena& arena, std::size_t count) {
    void* memory = arena.allocate(2 * count * sizeof(T), record::Need::kEssential);
    if (memory == nullptr) return nullptr;
    capacity_ = 2 * count;
    return items_ = static_cast<T*>(memory);
  }

  std::array<T, 16> first_{};
  T* items_ = first_.data();
  std::size_t capacity_ = first_.size();
};

// What the thread's latest blocking call waited for. It holds while `node` is the current one.
struct Awaiting {
  enum Part : std::uint8_t { kSend = 1, kReceive = 2, kCollective = 4, kRequests = 8 };

  const record::Node* node = nullptr;
  std::uint8_t parts = 0;
  int request_count = 0;  // Their handles are in ThreadState::handles.
  Envelope send;
  Envelope receive;
  const Communicator* collective = nullptr;
};

// A request as it was before the call that may complete it.
struct SavedRequest {
  Request* request;
  std::uint64_t stamp;
  Operation operation;
};

struct ThreadState {
  Awaiting awaiting;
  std::uint64_t postings = 0;
  Totals<PeerTotals> by_peer;                  // By world rank.
  Totals<CommunicatorTotals> by_communicator;  // By the record's address.
  Scratch<MPI_Request> handles;
  Scratch<MPI_Status> statuses;
  Scratch<SavedRequest> saved;
  record::IdTable<bool> caller_counts;
  // QMPI's door cannot see who called, so an outer door leaves word of a call that is not to count.
  const void* declined_function = nullptr;
};

}  // namespace waitscope::mpi
