#include "mpit_plugin/tracing.h"

#include <algorithm>
#include <climits>
#include <utility>

#include "aggregator/trace/conventions.h"

namespace waitscope::mpi::tracing {
namespace {

namespace notes = record::notes;
using notes::Message;
using record::is_tracing_now;

struct State {
  Id communicator = 0;  // Of the thread's latest note.
  std::uint64_t requests = 0;
  record::IdTable<bool> groups;            // Those that the stream has described.
  record::IdTable<std::uint64_t> skipped;  // By channel.
};

// One call's way to its thread's buffer.
class Writer {
 public:
  [[gnu::always_inline]] explicit Writer(Call& call)
      : thread_(*call.thread), state_(record::PerThread<State>::get(thread_)) {}

  bool is_on() const { return state_ != nullptr && is_tracing_now(); }

  // Unique in the process, since another thread may complete it.
  std::uint64_t new_request() { return std::uint64_t{thread_.index} << 44 | ++state_->requests; }

  [[gnu::always_inline]] void use(Id communicator, const Group& peers, bool is_inter) {
    if (communicator == state_->communicator) return;
    state_->communicator = communicator;
    if (state_->groups.find(peers.id) == nullptr) describe(peers);
    add(notes::Communicator{communicator, peers.id, is_inter});
  }

  [[gnu::always_inline]] void use(const Communicator& communicator) {
    use(communicator.id, *communicator.peers, communicator.is_inter);
  }

  // A message that is left out is counted, so that its peer's can still be paired.
  [[gnu::always_inline]] void message(const Communicator& communicator, const Message& message,
                                      bool is_recorded) {
    if (state_ == nullptr) return;
    if (!is_recorded) return skip(channel_of(communicator, message));
    if (message.kind != Message::kReceive || message.request == 0) use(communicator);
    if (state_->skipped.size() > 0) tell_skipped(channel_of(communicator, message));
    add(message);
  }

  [[gnu::always_inline]] void add(const auto& note) { thread_.trace().add(note); }

 private:
  static Id channel_of(const Communicator& communicator, const Message& message) {
    return combine(combine(communicator.id, message.kind == Message::kReceive),
                   std::uint64_t{message.peer} << 32 | message.tag);
  }

  [[gnu::noinline]] void skip(Id channel) {
    std::uint64_t* count =
        state_->skipped.find_or_add(thread_.arena(), record::Need::kSite, channel);
    if (count != nullptr) ++*count;
  }

  [[gnu::noinline]] void tell_skipped(Id channel) {
    std::uint64_t* count = state_->skipped.find(channel);
    if (count != nullptr && *count > 0) add(notes::Skipped{std::exchange(*count, 0)});
  }

  [[gnu::noinline]] void describe(const Group& group) {
    state_->groups.add(thread_.arena(), record::Need::kSite, group.id);
    add(notes::Group{group.id, group.size, group.first, group.stride});
    notes::Members members{};
    for (std::size_t i = 0; group.listed != nullptr && i < group.size; i += members.ranks.size()) {
      std::copy_n(group.listed + i, std::min(members.ranks.size(), group.size - i),
                  members.ranks.begin());
      add(members);
    }
  }

  record::Thread& thread_;
  State* state_;
};

Message message(Message::Kind kind, int peer, int tag, std::uint64_t bytes, std::uint64_t request) {
  return {static_cast<std::uint32_t>(peer), static_cast<std::uint32_t>(tag), bytes, kind, request};
}

std::uint32_t root_in_trace(int root) {
  if (root == MPI_ROOT) return notes::Collective::kRootIsSelf;
  return root == MPI_PROC_NULL ? notes::Collective::kRootIsInOwnGroup : root;
}

// Partitioned messages match only each other, so they get tags that no other message can have.
int tag_of(const Operation& operation) {
  return operation.envelope.tag | (operation.is_partitioned ? INT_MIN : 0);
}

bool has_wildcard(const Envelope& from) {
  return from.rank == MPI_ANY_SOURCE || from.tag == MPI_ANY_TAG;
}

}  // namespace

void send(Call& call, const Envelope& to, std::uint64_t bytes) {
  Writer writer(call);
  writer.message(*to.communicator, message(Message::kSend, to.rank, to.tag, bytes, 0),
                 writer.is_on());
}

void finished_send(Call& call, const Envelope& to, std::uint64_t bytes) {
  Writer writer(call);
  const bool is_on = writer.is_on();
  writer.message(
      *to.communicator,
      message(Message::kFinishedSend, to.rank, to.tag, bytes, is_on ? writer.new_request() : 0),
      is_on);
}

void receive(Call& call, const Envelope& from, const MPI_Status& status) {
  Writer writer(call);
  writer.message(*from.communicator,
                 message(Message::kReceive, status.MPI_SOURCE, status.MPI_TAG, bytes_in(status), 0),
                 writer.is_on());
}

void unseen_receive(Call& call, const Envelope& from) {
  if (!has_wildcard(from)) {
    const Message lost = message(Message::kReceive, from.rank, from.tag, 0, 0);
    return Writer(call).message(*from.communicator, lost, false);
  }
  static constinit Relaxed<bool> is_explained;
  if (is_explained.get()) return;
  is_explained.set(true);
  runtime::notice(trace::kLostReceiveNotice,
                  "MPI did not tell which message a receive with a wildcard took, so the trace "
                  "lacks it.");
}

void collective(Call& call, const Communicator& communicator, Volume volume, int root) {
  Writer writer(call);
  if (!writer.is_on()) return;
  writer.use(communicator);
  writer.add(notes::Collective{call.function.collective, root_in_trace(root),
                               communicator.sequence.get(), volume.sent, volume.received});
}

void posting(Call& call, MPI_Request handle, Operation& operation) {
  const Envelope& envelope = operation.envelope;
  operation.traced_as = 0;
  if (operation.kind == Operation::kSend && is_shared(handle)) {
    return finished_send(call, envelope, operation.volume.sent);
  }
  Writer writer(call);
  const bool is_on = writer.is_on();
  const std::uint64_t request = is_on ? writer.new_request() : 0;
  if (operation.kind == Operation::kSend) {
    writer.message(
        *envelope.communicator,
        message(Message::kSend, envelope.rank, tag_of(operation), operation.volume.sent, request),
        is_on);
  } else if (is_on && (operation.kind == Operation::kReceive ||
                       operation.kind == Operation::kSizedReceive)) {
    writer.use(*envelope.communicator);
    writer.add(message(Message::kPostedReceive, 0, 0, 0, request));
  } else if (is_on && operation.kind == Operation::kCollective &&
             operation.collective != notes::kAmongNeighbours) {
    writer.use(*envelope.communicator);
    writer.add(notes::Collective{operation.collective, root_in_trace(envelope.tag),
                                 operation.sequence, operation.volume.sent,
                                 operation.volume.received, request});
    if (is_shared(handle)) return writer.add(notes::RequestEnded{request, false});
  } else {
    return;
  }
  operation.traced_as = request;
}

void completion(Call& call, const Operation& operation, const MPI_Status& status) {
  Writer writer(call);
  const Envelope& envelope = operation.envelope;
  const std::uint64_t request = operation.traced_as;
  const bool is_recorded = request != 0 && writer.is_on();
  const bool is_cancelled = operation.is_cancelled && was_cancelled(status);
  if (operation.kind == Operation::kReceive && !is_cancelled) {
    writer.message(
        *envelope.communicator,
        message(Message::kReceive, status.MPI_SOURCE, status.MPI_TAG, bytes_in(status), request),
        is_recorded);
  } else if (operation.kind == Operation::kSizedReceive) {
    if (has_wildcard(envelope)) return unseen_receive(call, envelope);
    writer.message(*envelope.communicator,
                   message(Message::kReceive, envelope.rank, tag_of(operation),
                           operation.volume.received, request),
                   is_recorded);
  } else if (is_recorded) {
    writer.add(notes::RequestEnded{request, is_cancelled});
  }
}

void window_event(Call& call, const Group& members, Id communicator,
                  const notes::WindowEvent& event) {
  Writer writer(call);
  if (!writer.is_on()) return;
  writer.use(communicator, members, false);
  writer.add(event);
}

void file_access(Call& call, std::uint64_t bytes, bool is_write) {
  if (!is_tracing_now()) return;
  call.thread->trace().add(notes::Transfer{notes::Transfer::kMpiIo, bytes, is_write});
}

}  // namespace waitscope::mpi::tracing
