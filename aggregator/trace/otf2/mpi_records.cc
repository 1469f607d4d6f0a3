#include "aggregator/trace/otf2/mpi_records.h"

namespace waitscope::trace::otf2 {
namespace {

using notes::Message;
using notes::WindowEvent;

static_assert(notes::collective_of("MPI_Allreduce") == OTF2_COLLECTIVE_OP_ALLREDUCE);
static_assert(notes::kCreatesHandle == OTF2_COLLECTIVE_OP_CREATE_HANDLE);
static_assert(notes::Collective::kRootIsSelf == OTF2_COLLECTIVE_ROOT_SELF);
static_assert(notes::Collective::kRootIsInOwnGroup == OTF2_COLLECTIVE_ROOT_THIS_GROUP);
static_assert(WindowEvent::kAllTargets == OTF2_UNDEFINED_UINT32);

bool has_root(std::uint32_t operation) {
  return (operation >= OTF2_COLLECTIVE_OP_BCAST && operation <= OTF2_COLLECTIVE_OP_SCATTERV) ||
         operation == OTF2_COLLECTIVE_OP_REDUCE;
}

OTF2_RmaAtomicType atomic_type(WindowEvent::Kind kind) {
  if (kind == WindowEvent::kAccumulate) return OTF2_RMA_ATOMIC_TYPE_ACCUMULATE;
  return kind == WindowEvent::kCompareAndSwap ? OTF2_RMA_ATOMIC_TYPE_COMPARE_AND_SWAP
                                              : OTF2_RMA_ATOMIC_TYPE_FETCH_AND_ACCUMULATE;
}

}  // namespace

void MpiRecords::add(const notes::Word* record, Ticks call_end) {
  call_end_ = call_end;
  switch (notes::code_of(*record)) {
    case notes::kGroup: {
      const auto group = NoteStream::note_in<notes::Group>(record);
      group_ = group.id;
      members_seen_ = 0;
      return definitions_.add_group(group);
    }
    case notes::kMembers: {
      const auto ranks = NoteStream::note_in<notes::Members>(record).ranks;
      definitions_.add_members(group_, members_seen_, ranks);
      members_seen_ += ranks.size();
      return;
    }
    case notes::kCommunicator:
      communicator_ = definitions_.communicator(NoteStream::note_in<notes::Communicator>(record));
      return;
    case notes::kSkipped:
      skipped_ = NoteStream::note_in<notes::Skipped>(record).count;
      return;
    case notes::kMessage:
      add_message(NoteStream::note_in<Message>(record));
      skipped_ = 0;
      return;
    case notes::kRequestEnded:
      return end_request(NoteStream::note_in<notes::RequestEnded>(record));
    case notes::kCollective:
      return add_collective(NoteStream::note_in<notes::Collective>(record));
    case notes::kWindowEvent:
      return add_window_event(NoteStream::note_in<WindowEvent>(record));
    default:
      return;
  }
}

void MpiRecords::mark_skipped() {
  if (skipped_ > 0) writer_.attach_to_next(kSkippedAttributeRef, skipped_);
}

void MpiRecords::mark_sequence(std::uint64_t& latest, std::uint64_t sequence) {
  if (sequence != latest + 1) writer_.attach_to_next(kSequenceAttributeRef, sequence);
  latest = sequence;
}

void MpiRecords::add_message(const Message& message) {
  const auto [rank, tag, bytes, kind, request] = message;
  if (kind == Message::kReceive && request != 0) {
    const auto posted = operations_.requests.extract(request);
    if (posted.empty()) return;
    move_to_end();
    mark_skipped();
    const OTF2_CommRef communicator = posted.mapped().communicator;
    return writer_.write(OTF2_EvtWriter_MpiIrecv, definitions_.peer(communicator, rank),
                         communicator, tag, bytes, request);
  }
  if (!communicator_) return;
  if (kind == Message::kPostedReceive) {
    operations_.requests[request] = {*communicator_, true};
    return writer_.write(OTF2_EvtWriter_MpiIrecvRequest, request);
  }
  const std::uint32_t peer = definitions_.peer(*communicator_, rank);
  if (kind == Message::kReceive) move_to_end();
  mark_skipped();
  if (request == 0) {
    return writer_.write(
        kind == Message::kReceive ? OTF2_EvtWriter_MpiRecv : OTF2_EvtWriter_MpiSend, peer,
        *communicator_, tag, bytes);
  }
  writer_.write(OTF2_EvtWriter_MpiIsend, peer, *communicator_, tag, bytes, request);
  if (kind == Message::kSend) {
    operations_.requests[request] = {*communicator_};
  } else {
    move_to_end();
    writer_.write(OTF2_EvtWriter_MpiIsendComplete, request);
  }
}

void MpiRecords::add_collective(notes::Collective collective) {
  if (!communicator_) return;
  collective.root = has_root(collective.operation)
                        ? definitions_.peer(*communicator_, collective.root)
                        : OTF2_COLLECTIVE_ROOT_NONE;
  std::uint64_t& latest = latest_collectives_[*communicator_];
  if (collective.request != 0) {
    operations_.requests[collective.request] = {*communicator_, false, collective};
    mark_sequence(latest, collective.sequence);
    return writer_.write(OTF2_EvtWriter_NonBlockingCollectiveRequest, collective.request);
  }
  writer_.write(OTF2_EvtWriter_MpiCollectiveBegin);
  move_to_end();
  mark_sequence(latest, collective.sequence);
  writer_.write(OTF2_EvtWriter_MpiCollectiveEnd, collective.operation, *communicator_,
                collective.root, collective.sent, collective.received);
}

void MpiRecords::end_request(const notes::RequestEnded& ended) {
  const std::uint64_t request = ended.request;
  const auto posted = operations_.requests.extract(request);
  if (posted.empty()) return;
  move_to_end();
  const auto& [communicator, is_receive, collective] = posted.mapped();
  if (collective) {
    writer_.write(OTF2_EvtWriter_NonBlockingCollectiveComplete, collective->operation, communicator,
                  collective->root, collective->sent, collective->received, request);
  } else if (ended.was_cancelled != 0) {
    writer_.write(OTF2_EvtWriter_MpiRequestCancelled, request);
  } else if (!is_receive) {
    writer_.write(OTF2_EvtWriter_MpiIsendComplete, request);
  }
}

void MpiRecords::complete_accesses(OTF2_RmaWinRef window, std::uint32_t target) {
  move_to_end();
  auto& epochs = operations_.epochs;
  auto epoch = epochs.lower_bound({window, target == WindowEvent::kAllTargets ? 0 : target});
  for (const auto end = epochs.upper_bound({window, target}); epoch != end;
       epoch = epochs.erase(epoch)) {
    writer_.write(OTF2_EvtWriter_RmaOpCompleteBlocking, window, epoch->second);
  }
}

void MpiRecords::add_window_event(const WindowEvent& event) {
  if (!communicator_) return;
  const OTF2_RmaWinRef window = definitions_.window(event.window, *communicator_);
  const auto epoch = [&] {
    const auto [known, is_new] = operations_.epochs.try_emplace({window, event.target});
    if (is_new) known->second = ++operations_.epoch_count;
    return known->second;
  };
  switch (event.kind) {
    case WindowEvent::kCreate:
      return writer_.write(OTF2_EvtWriter_RmaWinCreate, window);
    case WindowEvent::kFree:
      complete_accesses(window, WindowEvent::kAllTargets);
      return writer_.write(OTF2_EvtWriter_RmaWinDestroy, window);
    case WindowEvent::kFence:
      writer_.write(OTF2_EvtWriter_RmaCollectiveBegin);
      complete_accesses(window, WindowEvent::kAllTargets);
      mark_sequence(latest_fences_[window], event.sent);
      return writer_.write(OTF2_EvtWriter_RmaCollectiveEnd, OTF2_COLLECTIVE_OP_BARRIER,
                           OTF2_RMA_SYNC_LEVEL_PROCESS | OTF2_RMA_SYNC_LEVEL_MEMORY, window,
                           OTF2_COLLECTIVE_ROOT_NONE, 0, 0);
    case WindowEvent::kLock:
    case WindowEvent::kSharedLock:
      return writer_.write(
          OTF2_EvtWriter_RmaRequestLock, window, event.target, 0,
          event.kind == WindowEvent::kLock ? OTF2_LOCK_EXCLUSIVE : OTF2_LOCK_SHARED);
    case WindowEvent::kUnlock:
      complete_accesses(window, event.target);
      return writer_.write(OTF2_EvtWriter_RmaReleaseLock, window, event.target, 0);
    case WindowEvent::kComplete:
      return complete_accesses(window, event.target);
    case WindowEvent::kPut:
      return writer_.write(OTF2_EvtWriter_RmaPut, window, event.target, event.sent, epoch());
    case WindowEvent::kGet:
      return writer_.write(OTF2_EvtWriter_RmaGet, window, event.target, event.received, epoch());
    default:
      return writer_.write(OTF2_EvtWriter_RmaAtomic, window, event.target, atomic_type(event.kind),
                           event.sent, event.received, epoch());
  }
}

}  // namespace waitscope::trace::otf2
