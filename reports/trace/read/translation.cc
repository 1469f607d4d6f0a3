#include "reports/trace/read/translation.h"

#include <algorithm>

#include "support/id.h"

namespace waitscope::trace {
namespace {

using enum EventType;

// Some tools' clocks are stepped back a little. More than this is damage.
constexpr std::uint64_t kMostBackwardsNs = 1000;
constexpr std::uint64_t kLatestNs = std::uint64_t{1} << 62;

// One record, on its way to becoming events.
struct Record {
  Translation& state;
  const OTF2_AttributeList* attributes;

  Event& add(EventType type, std::uint64_t id = 0) const {
    return state.events->emplace_back(Event{.time = state.latest_ns, .type = type, .id = id});
  }

  // Plus `bias`; 0 if it is absent.
  std::uint64_t attribute(OTF2_AttributeRef ref, std::uint64_t bias) const {
    std::uint64_t value = 0;
    const bool is_there = ref != kNoIndex &&
                          OTF2_AttributeList_TestAttributeByID(attributes, ref) &&
                          OTF2_AttributeList_GetUint64(attributes, ref, &value) == OTF2_SUCCESS;
    return is_there ? value + bias : 0;
  }

  std::uint32_t world_rank(std::uint32_t communicator, std::uint32_t rank) const {
    const Definitions& definitions = state.archive.definitions;
    const CommunicatorDefinition& its = definitions.communicators[communicator];
    const std::uint32_t own = state.location.rank;
    if (its.is_self || rank == OTF2_COLLECTIVE_ROOT_SELF) return own;
    if (state.archive.names_world_ranks[communicator]) {
      return rank < definitions.ranks.size() ? rank : kNoIndex;
    }
    const std::vector<std::uint32_t>* peers = &its.ranks;
    if (!its.other_ranks.empty()) {
      const auto [is_first, is_new] = state.is_in_first_group.try_emplace(communicator);
      if (is_new) is_first->second = std::ranges::find(its.ranks, own) != its.ranks.end();
      if (is_first->second) peers = &its.other_ranks;
    }
    return rank < peers->size() ? (*peers)[rank] : kNoIndex;
  }

  // Null if the communicator is not defined.
  Event* add_between(EventType type, std::uint32_t communicator, std::uint32_t peer,
                     std::uint64_t bytes, std::uint64_t request = 0) const {
    if (communicator == kNoIndex) return nullptr;
    Event& event = add(type, request);
    event.subject = communicator;
    event.peer = world_rank(communicator, peer);
    event.amount = bytes;
    return &event;
  }
};

// Makes one of OTF2's callbacks from a function that takes a Record and the record's fields.
template <typename Handler>
auto callback(Handler) {
  return [](OTF2_LocationRef, OTF2_TimeStamp ticks, std::uint64_t, void* data,
            OTF2_AttributeList* attributes, auto... fields) {
    Translation& state = *static_cast<Translation*>(data);
    const std::uint64_t time = state.archive.nanoseconds(ticks);
    if (time + kMostBackwardsNs < state.latest_ns || time > kLatestNs) {
      state.fault = "are out of order";
    }
    state.latest_ns = std::max(state.latest_ns, time);
    Handler{}(Record{state, attributes}, fields...);
    return state.fault == nullptr ? OTF2_CALLBACK_SUCCESS : OTF2_CALLBACK_INTERRUPT;
  };
}

template <EventType kType>
const auto kPlain = callback([](Record record, auto...) { record.add(kType); });

template <EventType kType>
const auto kWithId = callback([](Record record, auto id) { record.add(kType, id); });

template <EventType kType>
const auto kRegion = callback([](Record record, OTF2_RegionRef ref) {
  const Archive::Parts& archive = record.state.archive;
  const std::uint32_t region = archive.regions[ref];
  if (region == kNoIndex) {
    record.state.fault = "name a region that is not defined";
  } else if (archive.shown[region] == Shown::kAlways ||
             (archive.shown[region] == Shown::kOnWorkers && record.state.location.thread != 0) ||
             (archive.shown[region] == Shown::kInTasks && record.state.is_in_task)) {
    record.add(kType).subject = region;
  }
});

template <EventType kType>
const auto kMessage = callback(
    [](Record record, auto peer, auto communicator, auto tag, auto bytes, auto... request) {
      const Archive::Parts& archive = record.state.archive;
      Event* event =
          record.add_between(kType, archive.communicators[communicator], peer, bytes, request...);
      if (event == nullptr) return;
      event->tag = tag;
      event->count = record.attribute(archive.skipped_attribute, 0);
    });

template <EventType kType>
const auto kAccess = callback([](Record record, auto window, auto peer, auto bytes, auto) {
  record.add_between(kType, record.state.archive.windows[window], peer, bytes);
});

template <EventType kType>
const auto kTask = callback([](Record record, auto team, std::uint64_t creator, auto generation) {
  if (kType == kTaskSwitch) record.state.is_in_task = generation != 0;
  record.add(kType, generation == 0 ? 0 : combine(team, creator << 32 | generation) | 1);
});

template <EventType kType>
const auto kLock = callback([](Record record, std::uint64_t model, auto lock, auto order) {
  record.add(kType, model << 32 | lock).tag = order;
});

// With no data to receive, or with counts that vary, a rank may leave before the others come.
void describe(Event& event, OTF2_CollectiveOp operation) {
  const auto set = [&](Flow flow, bool is_strict) {
    event.flow = flow;
    event.is_strict = is_strict;
  };
  const bool has_data = event.received > 0;
  switch (operation) {
    case OTF2_COLLECTIVE_OP_BARRIER:
      return set(Flow::kAllToAll, true);
    case OTF2_COLLECTIVE_OP_ALLREDUCE:
    case OTF2_COLLECTIVE_OP_ALLGATHER:
    case OTF2_COLLECTIVE_OP_ALLTOALL:
    case OTF2_COLLECTIVE_OP_REDUCE_SCATTER:
    case OTF2_COLLECTIVE_OP_REDUCE_SCATTER_BLOCK:
      return set(Flow::kAllToAll, has_data);
    case OTF2_COLLECTIVE_OP_BCAST:
    case OTF2_COLLECTIVE_OP_SCATTER:
    case OTF2_COLLECTIVE_OP_SCATTERV:
      return set(Flow::kFromRoot, has_data);
    case OTF2_COLLECTIVE_OP_REDUCE:
    case OTF2_COLLECTIVE_OP_GATHER:
      return set(Flow::kToRoot, has_data);
    case OTF2_COLLECTIVE_OP_GATHERV:
      return set(Flow::kToRoot, false);
    case OTF2_COLLECTIVE_OP_SCAN:
    case OTF2_COLLECTIVE_OP_EXSCAN:
      return set(Flow::kScan, has_data);
    case OTF2_COLLECTIVE_OP_DESTROY_HANDLE:
      return set(Flow::kNone, false);
    default:
      return set(Flow::kAllToAll, false);
  }
}

template <EventType kType>
const auto kOperation = callback([](Record record, auto operation, auto communicator, auto root,
                                    auto sent, auto received, auto... request) {
  const Archive::Parts& archive = record.state.archive;
  Event* event =
      record.add_between(kType, archive.communicators[communicator], root, sent, request...);
  if (event == nullptr) return;
  event->received = received;
  event->count = record.attribute(archive.sequence_attribute, 1);
  describe(*event, operation);
});

void subscribe_to_mpi(OTF2_EvtReaderCallbacks* to) {
  OTF2_EvtReaderCallbacks_SetMpiSendCallback(to, kMessage<kSend>);
  OTF2_EvtReaderCallbacks_SetMpiIsendCallback(to, kMessage<kSendPost>);
  OTF2_EvtReaderCallbacks_SetMpiIsendCompleteCallback(to, kWithId<kSendEnd>);
  OTF2_EvtReaderCallbacks_SetMpiRecvCallback(to, kMessage<kReceive>);
  OTF2_EvtReaderCallbacks_SetMpiIrecvRequestCallback(to, kWithId<kReceivePost>);
  OTF2_EvtReaderCallbacks_SetMpiIrecvCallback(to, kMessage<kReceiveEnd>);
  OTF2_EvtReaderCallbacks_SetMpiRequestCancelledCallback(to, kWithId<kCancel>);
  OTF2_EvtReaderCallbacks_SetMpiCollectiveEndCallback(to, kOperation<kCollective>);
  OTF2_EvtReaderCallbacks_SetNonBlockingCollectiveCompleteCallback(to, kOperation<kCollectiveEnd>);
  OTF2_EvtReaderCallbacks_SetNonBlockingCollectiveRequestCallback(
      to, callback([](Record record, auto request) {
        record.add(kCollectivePost, request).count =
            record.attribute(record.state.archive.sequence_attribute, 1);
      }));
}

void subscribe_to_windows(OTF2_EvtReaderCallbacks* to) {
  OTF2_EvtReaderCallbacks_SetRmaPutCallback(to, kAccess<kPut>);
  OTF2_EvtReaderCallbacks_SetRmaGetCallback(to, kAccess<kGet>);
  OTF2_EvtReaderCallbacks_SetRmaAtomicCallback(
      to, callback([](Record record, auto ref, auto peer, auto, auto sent, auto received, auto) {
        const std::uint32_t window = record.state.archive.windows[ref];
        if (sent > 0) record.add_between(kPut, window, peer, sent);
        if (received > 0) record.add_between(kGet, window, peer, received);
      }));
  OTF2_EvtReaderCallbacks_SetRmaCollectiveEndCallback(
      to, callback([](Record record, auto, auto, auto window, auto root, auto...) {
        const Archive::Parts& archive = record.state.archive;
        Event* event = record.add_between(kCollective, archive.windows[window], root, 0);
        if (event == nullptr) return;
        event->flow = Flow::kAllToAll;
        event->count = record.attribute(archive.sequence_attribute, 1);
      }));
  // Other tools write a collective's records for MPI_Win_free as well.
  OTF2_EvtReaderCallbacks_SetRmaWinDestroyCallback(
      to, callback([](Record record, auto window) {
        const Archive::Parts& archive = record.state.archive;
        if (!archive.definitions.is_waitscopes()) return;
        Event* event = record.add_between(kCollective, archive.windows[window], kNoIndex, 0);
        if (event != nullptr) event->flow = Flow::kAllToAll;
      }));
  OTF2_EvtReaderCallbacks_SetRmaGroupSyncCallback(
      to, callback([](Record record, auto, auto window, auto group) {
        const Archive::Parts& archive = record.state.archive;
        if (archive.windows[window] == kNoIndex || archive.groups[group] == kNoIndex) return;
        Event& event = record.add(kGroupSync);
        event.subject = archive.windows[window];
        event.peer = archive.groups[group];
      }));
}

void subscribe_to_threads(OTF2_EvtReaderCallbacks* to) {
  OTF2_EvtReaderCallbacks_SetThreadForkCallback(to, kPlain<kFork>);
  OTF2_EvtReaderCallbacks_SetThreadJoinCallback(to, kPlain<kJoin>);
  OTF2_EvtReaderCallbacks_SetThreadTeamBeginCallback(to, callback([](Record record, auto team) {
                                                       record.add(kTeamBegin).subject =
                                                           record.state.archive.teams[team];
                                                     }));
  OTF2_EvtReaderCallbacks_SetThreadTeamEndCallback(to, kPlain<kTeamEnd>);
  OTF2_EvtReaderCallbacks_SetThreadTaskCreateCallback(to, kTask<kTaskCreate>);
  OTF2_EvtReaderCallbacks_SetThreadTaskSwitchCallback(to, kTask<kTaskSwitch>);
  OTF2_EvtReaderCallbacks_SetThreadTaskCompleteCallback(to, kTask<kTaskEnd>);
  OTF2_EvtReaderCallbacks_SetThreadAcquireLockCallback(to, kLock<kAcquire>);
  OTF2_EvtReaderCallbacks_SetThreadReleaseLockCallback(to, kLock<kRelease>);
  OTF2_EvtReaderCallbacks_SetThreadBeginCallback(to, kPlain<kAlive>);
  OTF2_EvtReaderCallbacks_SetThreadEndCallback(to, kPlain<kAlive>);
  OTF2_EvtReaderCallbacks_SetProgramBeginCallback(to, kPlain<kAlive>);
  OTF2_EvtReaderCallbacks_SetProgramEndCallback(to, kPlain<kAlive>);
}

void add_metrics(Record record, OTF2_MetricRef ref, std::size_t count, const OTF2_Type* types,
                 const OTF2_MetricValue* values) {
  const Archive::Parts& archive = record.state.archive;
  if (archive.metric_classes[ref] == kNoIndex) return;
  const std::vector<std::uint32_t>& metrics = archive.metrics_of_class[archive.metric_classes[ref]];
  for (std::size_t i = 0; i < std::min(count, metrics.size()); ++i) {
    if (metrics[i] == kNoIndex) continue;
    Event& event = record.add(kMetric);
    event.subject = metrics[i];
    const double real = values[i].floating_point;
    event.amount = types[i] != OTF2_TYPE_DOUBLE ? values[i].unsigned_int
                   : real > 0 && real < 1e19    ? static_cast<std::uint64_t>(real)
                                                : 0;
  }
}

void subscribe_to_measurement(OTF2_EvtReaderCallbacks* to) {
  OTF2_EvtReaderCallbacks_SetMeasurementOnOffCallback(
      to, callback([](Record record, auto mode) {
        record.add(mode == OTF2_MEASUREMENT_OFF ? kPause : kResume);
      }));
  OTF2_EvtReaderCallbacks_SetBufferFlushCallback(
      to, callback([](Record record, auto end) {
        record.add(kFlush, std::max(record.state.archive.nanoseconds(end), record.state.latest_ns));
      }));
  OTF2_EvtReaderCallbacks_SetMetricCallback(
      to, callback([](Record record, auto... fields) { add_metrics(record, fields...); }));
  OTF2_EvtReaderCallbacks_SetIoOperationBeginCallback(
      to, callback([](Record record, auto handle, auto mode, auto...) {
        record.state.is_writing[handle] = mode != OTF2_IO_OPERATION_MODE_READ;
      }));
  OTF2_EvtReaderCallbacks_SetIoOperationCompleteCallback(
      to, callback([](Record record, auto handle, auto bytes, auto) {
        Event& event = record.add(kIo);
        event.amount = bytes == OTF2_UNDEFINED_UINT64 ? 0 : bytes;
        event.is_write = record.state.is_writing[handle];
      }));
}

}  // namespace

void subscribe(OTF2_EvtReaderCallbacks* to) {
  OTF2_EvtReaderCallbacks_SetEnterCallback(to, kRegion<kEnter>);
  OTF2_EvtReaderCallbacks_SetLeaveCallback(to, kRegion<kLeave>);
  subscribe_to_mpi(to);
  subscribe_to_windows(to);
  subscribe_to_threads(to);
  subscribe_to_measurement(to);
}

}  // namespace waitscope::trace
