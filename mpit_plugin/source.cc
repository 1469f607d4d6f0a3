#include "runtime/source.h"

#include "aggregator/profile/run_rows.h"
#include "aggregator/record/capture.h"
#include "aggregator/record/per_thread.h"
#include "aggregator/record/threads.h"
#include "mpit_plugin/library.h"
#include "mpit_plugin/qmpi.h"
#include "mpit_plugin/thread_state.h"
#include "mpit_plugin/world.h"
#include "runtime/runtime.h"

namespace waitscope::mpi {
namespace {

using profile::Awaited;

constexpr std::uint32_t kMostAwaited = 16;

// A program with no MPI has it measured too: its zeros are true.
void check_attachment() {
  if (world_phase != Phase::kBefore) return;
  const Library library = find_library();
  const bool is_bypassed = library == Library::kOurs && is_defined_ahead("PMPI_Init");
  runtime::set_measured(profile::topic::kMpi, library != Library::kForeign && !is_bypassed);
  if (!is_bypassed) return;
  runtime::warning("mpi-bypassed",
                   "MPI is not measured, and each rank reports alone: Waitscope was loaded after "
                   "the MPI library, as it is with OMP_TOOL_LIBRARIES alone. Start the program "
                   "with `waitscope run`, or link it with Waitscope ahead of MPI.");
}

void start() { runtime::set_measured(profile::topic::kMpi, find_library() != Library::kForeign); }

class AwaitedRows {
 public:
  AwaitedRows(std::uint32_t thread, std::vector<profile::WaitingRow>& rows)
      : thread_(thread), rows_(rows) {}

  // A thread that moves on meanwhile may leave a mixed row, but every pointer stays good.
  [[gnu::no_sanitize_thread]] void add(const ThreadState& state) {
    const Awaiting awaiting = state.awaiting;
    if ((awaiting.parts & Awaiting::kReceive) != 0) add(Awaited::kReceive, awaiting.receive);
    if ((awaiting.parts & Awaiting::kSend) != 0) add(Awaited::kSend, awaiting.send);
    if ((awaiting.parts & Awaiting::kCollective) != 0 && awaiting.collective != nullptr) {
      add_collective(*awaiting.collective, awaiting.collective->sequence.get());
    }
    if ((awaiting.parts & Awaiting::kRequests) == 0) return;
    for (int i = 0; i < awaiting.request_count && count_ < kMostAwaited; ++i) {
      const Request* request = requests.find(state.handles.data()[i]);
      if (request != nullptr && request->stamp.get() != 0) add(Operation(request->operation));
    }
  }

 private:
  void add(const Operation& operation) {
    if (operation.kind == Operation::kSend) add(Awaited::kSend, operation.envelope);
    if (operation.kind == Operation::kReceive || operation.kind == Operation::kSizedReceive) {
      add(Awaited::kReceive, operation.envelope);
    }
    if (operation.kind == Operation::kCollective && operation.envelope.communicator != nullptr) {
      add_collective(*operation.envelope.communicator, operation.sequence);
    }
  }

  void add(Awaited what, const Envelope& envelope) {
    if (!envelope.communicator || !envelope.peers || envelope.rank == MPI_PROC_NULL) return;
    const std::uint32_t peer = envelope.rank == MPI_ANY_SOURCE
                                   ? profile::kAnySource
                                   : envelope.peers->world_rank(envelope.rank);
    rows_.push_back({thread_, count_++, what, envelope.communicator->id, peer, envelope.tag});
  }

  void add_collective(const Communicator& communicator, std::uint64_t sequence) {
    rows_.push_back({thread_, count_++, Awaited::kCollective, communicator.id, 0, 0, sequence});
  }

  std::uint32_t thread_;
  std::uint32_t count_ = 0;
  std::vector<profile::WaitingRow>& rows_;
};

void collect(record::Capture& capture) {
  std::vector<profile::MessageRow> messages;
  std::vector<profile::WaitingRow> waiting;
  std::vector<profile::CommunicatorRow> totals = describe_communicators();
  record::for_each_thread([&](const record::Thread& thread) {
    const ThreadState* state = record::PerThread<ThreadState>::of(thread);
    if (state == nullptr) return;
    state->by_peer.all().for_each([&](Id peer, const PeerTotals& with) {
      if (with.sent.count.get() == 0 && with.received.count.get() == 0) return;
      messages.push_back({static_cast<std::uint32_t>(peer), with.sent.count.get(),
                          with.sent.bytes.get(), with.received.count.get(),
                          with.received.bytes.get()});
    });
    state->by_communicator.all().for_each([&](Id address, const CommunicatorTotals& on) {
      totals.push_back({.id = as<const Communicator*>(address)->id_for_totals(),
                        .collectives = on.collectives.count.get(),
                        .collective_bytes_sent = on.collectives.bytes.get(),
                        .collective_bytes_received = on.collective_bytes_received.get(),
                        .messages_sent = on.sent.count.get(),
                        .bytes_sent = on.sent.bytes.get(),
                        .messages_received = on.received.count.get(),
                        .bytes_received = on.received.bytes.get()});
    });
    if (state->awaiting.node == &thread.current()) AwaitedRows(thread.index, waiting).add(*state);
  });
  capture.own.add(messages);
  capture.own.add(totals);
  capture.own.add(waiting);
}

}  // namespace

WAITSCOPE_SOURCE(mpi, .start = start, .stop = check_attachment, .collect = collect);

}  // namespace waitscope::mpi
