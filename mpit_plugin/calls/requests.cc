#include <utility>

#include "mpit_plugin/calls/handlers.h"
#include "mpit_plugin/events.h"
#include "mpit_plugin/library.h"

namespace waitscope::mpi {
namespace {

[[gnu::noinline]] void count_rare_completion(Call& call, const Operation& operation,
                                             const MPI_Status& status) {
  const Envelope& envelope = operation.envelope;
  const Volume& volume = operation.volume;
  record::Node* node = posting_node(call, operation);
  if (operation.kind == Operation::kSend) {
    if (!was_cancelled(status)) return send_completed(envelope, volume.sent);
    // Another thread's figures cannot be lowered.
    if (node != nullptr && operation.thread == call.thread) {
      count_send(call, *node, envelope, volume.sent, -1);
    }
  } else if (operation.kind == Operation::kSizedReceive) {
    if (envelope.rank == MPI_ANY_SOURCE) return data_moved(node, volume);
    receive_completed(call, node, envelope, envelope.rank, volume.received);
  } else if (operation.kind == Operation::kCollective) {
    record::waits::message_completed(record::waits::kNoPeer, volume.sent + volume.received, true);
  } else if (operation.kind == kRead || operation.kind == kWrite) {
    file_accessed(call, node, operation.kind, status);
  }
}

[[gnu::noinline]] void count_unseen_end(Call& call, const Operation& operation) {
  if (record::is_tracing && operation.kind == Operation::kReceive) {
    tracing::unseen_receive(call, operation.envelope);
  }
}

[[gnu::always_inline]] inline void count_completion(Call& call, const Operation& operation,
                                                    const MPI_Status& status) {
  if (record::is_tracing) [[unlikely]] {
    tracing::completion(call, operation, status);
  }
  if (operation.kind == Operation::kReceive) {
    if (operation.is_cancelled && was_cancelled(status)) return;
    receive_completed(call, posting_node(call, operation), operation.envelope, status.MPI_SOURCE,
                      bytes_in(status));
  } else if (operation.kind == Operation::kSend && !operation.is_cancelled) {
    send_completed(operation.envelope, operation.volume.sent);
  } else {
    count_rare_completion(call, operation, status);
  }
}

// The requests of one call. MPI overwrites the handles of those that it completes.
class Batch {
 public:
  [[gnu::always_inline]] Batch(Call& call, int count, const MPI_Request* handles)
      : call_(call), count_(handles == nullptr || count < 0 ? 0 : count), given_(handles) {
    kept_ = call.state->handles.reserve(call.thread->arena(), count_);
    if (kept_ == nullptr) count_ = 0;
    if (count_ > 4) {
      std::copy_n(handles, count_, kept_);
    } else {
      for (int i = 0; i < 4 && i < count_; ++i) kept_[i] = handles[i];
    }
    if (threads_may_overlap.get()) save();
    call.await(Awaiting::kRequests).request_count = count_;
  }

  // Null if they cannot be had.
  [[gnu::always_inline]] const MPI_Status* ensure_statuses(Word& argument) {
    if (as<MPI_Status*>(argument) != MPI_STATUSES_IGNORE) return as<MPI_Status*>(argument);
    MPI_Status* room = call_.state->statuses.reserve(call_.thread->arena(), count_);
    if (room != nullptr) argument = word_of(room);
    return room;
  }

  // `status` is null if the operation failed.
  [[gnu::always_inline]] void complete(int index, const MPI_Status* status) {
    if (index < 0 || index >= count_) return;
    if (saved_ != nullptr) return complete_saved(saved_[index], status);
    if (is_shared(kept_[index])) return;
    Request* request = requests.find(kept_[index]);
    if (request == nullptr || request->stamp.get() == 0) return;
    request->stamp.set(0);
    if (status == nullptr) return count_unseen_end(call_, request->operation);
    count_completion(call_, request->operation, *status);
  }

  // After an error. With MPI_ERR_IN_STATUS, `statuses` tell which of `count` requests succeeded.
  [[gnu::noinline]] void complete_after_error(int count, const int* indices,
                                              const MPI_Status* statuses) {
    for (int i = 0; i < count && statuses != nullptr; ++i) {
      const int error = statuses[i].MPI_ERROR;
      if (error == MPI_ERR_PENDING) continue;
      complete(indices == nullptr ? i : indices[i], error == MPI_SUCCESS ? &statuses[i] : nullptr);
    }
    for (int i = 0; i < count_; ++i) {
      if (given_[i] != kept_[i]) complete(i, nullptr);
    }
  }

 private:
  [[gnu::noinline]] void save() {
    saved_ = call_.state->saved.reserve(call_.thread->arena(), count_);
    if (saved_ == nullptr) count_ = 0;
    for (int i = 0; i < count_; ++i) {
      Request* request = saved_[i].request = requests.find(kept_[i]);
      saved_[i].stamp = request == nullptr ? 0 : request->stamp.get();
      if (saved_[i].stamp != 0) saved_[i].operation = request->operation;
    }
  }

  [[gnu::noinline]] void complete_saved(SavedRequest& saved, const MPI_Status* status) {
    if (saved.stamp == 0) return;
    // Another thread may have cancelled it while this one waited.
    saved.operation.is_cancelled |= saved.operation.kind == Operation::kReceive;
    saved.request->stamp.replace(std::exchange(saved.stamp, 0), 0);
    if (status == nullptr) return count_unseen_end(call_, saved.operation);
    count_completion(call_, saved.operation, *status);
  }

  Call& call_;
  int count_;
  const MPI_Request* given_;
  MPI_Request* kept_;
  SavedRequest* saved_ = nullptr;
};

}  // namespace

Word start(Call& call, int count, const MPI_Request* handles) {
  if (!call.begin()) return call.pass();
  // Open MPI may swap a persistent request for a new one.
  MPI_Request* before = handles == nullptr || count < 0
                            ? nullptr
                            : call.state->handles.reserve(call.thread->arena(), count);
  if (before != nullptr) std::copy_n(handles, count, before);
  if (!call.measure() || before == nullptr) return call.result;
  for (int i = 0; i < count; ++i) {
    const Request* prepared = requests.find(before[i]);
    if (prepared == nullptr || !prepared->operation.is_persistent) continue;
    Request* request = requests.find_or_add(handles[i]);
    if (request == nullptr) continue;
    Operation& operation = request->operation;
    if (request != prepared) operation = prepared->operation;
    operation.is_cancelled = false;
    activate(call, *request);
    // Ranks may start persistent collectives in different orders, so each start has its own number.
    operation.sequence += std::uint64_t{1} << 40;
    if (record::is_tracing) tracing::posting(call, handles[i], operation);
    if (operation.kind == Operation::kSend) {
      send_posted(call, operation.envelope, operation.volume.sent);
    } else if (operation.kind == Operation::kCollective) {
      collective_posted(call, *operation.envelope.communicator, operation.volume);
    }
  }
  return call.finish();
}

Word complete_one(Call& call, int count, const MPI_Request* handles, const int* index,
                  const int* flag, Word& status) {
  if (!call.begin()) return call.pass();
  Batch batch(call, count, handles);
  MPI_Status stand_in;
  const MPI_Status* filled = ensure_status(status, &stand_in);
  if (!call.measure()) {
    batch.complete_after_error(0, nullptr, nullptr);
  } else if (flag != nullptr && *flag == 0) {
    return call.finish_empty_poll();
  } else {
    batch.complete(index == nullptr ? 0 : *index, filled);
  }
  return call.finish_waiting();
}

Word complete_all(Call& call, int count, const MPI_Request* handles, const int* flag,
                  Word& statuses) {
  if (!call.begin()) return call.pass();
  Batch batch(call, count, handles);
  const MPI_Status* filled = batch.ensure_statuses(statuses);
  if (!call.measure()) {
    batch.complete_after_error(call.failed_with(MPI_ERR_IN_STATUS) ? count : 0, nullptr, filled);
  } else if (flag != nullptr && *flag == 0) {
    return call.finish_empty_poll();
  } else if (filled != nullptr) {
    for (int i = 0; i < count; ++i) batch.complete(i, &filled[i]);
  }
  return call.finish_waiting();
}

Word complete_some(Call& call, int count, const MPI_Request* handles, const int* done,
                   const int* indices, Word& statuses) {
  if (!call.begin()) return call.pass();
  Batch batch(call, count, handles);
  const MPI_Status* filled = batch.ensure_statuses(statuses);
  if (!call.measure()) {
    batch.complete_after_error(call.failed_with(MPI_ERR_IN_STATUS) ? *done : 0, indices, filled);
  } else if (*done == 0 && call.function.region.kind == profile::RegionKind::kMpiPoll) {
    return call.finish_empty_poll();
  } else if (filled != nullptr) {
    for (int i = 0; i < *done; ++i) batch.complete(indices[i], &filled[i]);
  }
  return call.finish_waiting();
}

// What is counted here is not counted again when the request is completed.
Word inspect_request(Call& call, MPI_Request handle, const int* flag, Word& status) {
  return complete_one(call, 1, &handle, nullptr, flag, status);
}

Word cancel(Call& call, const MPI_Request* handle) {
  if (!call.begin()) return call.pass();
  if (Request* request = handle == nullptr ? nullptr : requests.find(*handle)) {
    request->operation.is_cancelled = true;
  }
  call.measure();
  return call.result;
}

Word free_request(Call& call, const MPI_Request* handle) {
  if (!call.begin()) return call.pass();
  Request* request = handle == nullptr ? nullptr : requests.find(*handle);
  Operation ended;  // A send that is still under way ends only in the trace.
  Operation unseen;
  MPI_Status status{};
  if (request != nullptr) {
    // This is the last chance to learn what a receive brought, or that a send was cancelled.
    const Operation& operation = request->operation;
    const bool is_cancelled_send = operation.kind == Operation::kSend && operation.is_cancelled;
    int is_done = 0;
    if (request->stamp.get() != 0 && (operation.kind == Operation::kReceive || is_cancelled_send)) {
      PMPI(Request_get_status)(*handle, &is_done, &status);
    }
    if (is_done != 0 && (is_cancelled_send || status.MPI_SOURCE >= 0)) ended = operation;
    if (request->stamp.get() != 0 && is_done == 0) {
      if (operation.kind == Operation::kSend) ended.traced_as = operation.traced_as;
      if (!operation.is_cancelled) unseen = operation;
    }
    request->stamp.set(0);
    request->operation.is_persistent = false;
  }
  call.measure();
  count_completion(call, ended, status);
  count_unseen_end(call, unseen);
  return call.finish_waiting();
}

}  // namespace waitscope::mpi
