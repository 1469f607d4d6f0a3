#pragma once

#include "aggregator/record/thread.h"
#include "mpit_plugin/communicators.h"

namespace waitscope::mpi {

struct Volume {
  std::uint64_t sent = 0;
  std::uint64_t received = 0;
};

// Whom a message is for or from, as the program said it.
struct Envelope {
  Communicator* communicator = nullptr;
  const Group* peers = nullptr;  // The communicator's record may serve another before we are done.
  int rank = MPI_PROC_NULL;
  int tag = 0;
};

[[gnu::always_inline]] inline Envelope envelope(Communicator* communicator, int rank, int tag) {
  return {communicator, communicator == nullptr ? nullptr : communicator->peers, rank, tag};
}

// What a request stands for. Sends and collectives are counted when they are posted, since MPI may
// give many of them one handle; receives and file accesses when their size is known.
struct Operation {
  enum Kind : std::uint8_t {
    kOther,
    kSend,
    kReceive,
    kSizedReceive,  // MPI leaves its status empty, so volume.received stands in.
    kCollective,
    kRead,
    kWrite,
  };

  Kind kind = kOther;
  bool is_persistent = false;
  bool is_partitioned = false;
  bool is_cancelled = false;    // The program has asked for that.
  std::uint8_t collective = 0;  // As in Function.
  Envelope envelope;            // That of a collective has its root as the tag.
  Volume volume;
  std::uint64_t sequence = 0;
  record::Node* node = nullptr;  // That of the posting call; null if it was paused.
  const record::Thread* thread = nullptr;
  std::uint64_t traced_as = 0;  // Its number in the trace; 0 if it is not there.
};

struct Request {
  // 0 unless it is active. No two postings have the same.
  Relaxed<std::uint64_t> stamp;
  Operation operation;
};

inline constinit HandleTable<MPI_Request, Request> requests;

// Under MPI_THREAD_MULTIPLE, a handle that one call frees may be another thread's before that call
// has returned.
inline constinit Relaxed<bool> threads_may_overlap;

}  // namespace waitscope::mpi
