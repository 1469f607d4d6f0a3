// What calls start and complete. mpi_waits.cc has what they wait for.

#include "reports/trace/replay/mpi_calls.h"

namespace waitscope::trace {
namespace {

using enum EventType;
using profile::RegionKind;

constexpr std::size_t kMostRecordsInCall = 1 << 16;

bool completes(EventType type) {
  return type == kSendEnd || type == kReceive || type == kReceiveEnd || type == kCollective ||
         type == kCollectiveEnd || type == kGroupSync;
}

}  // namespace

MpiCalls::MpiCalls(Stage& stage)
    : stage_(stage), messages_(stage), collectives_(stage), calls_(stage.strands.size()) {
  for (const RegionDefinition& region : stage.definitions.regions) {
    const std::string& name = region.name;
    roles_.push_back(name.ends_with("robe")                             ? Role::kProbe
                     : name == "MPI_Win_post"                           ? Role::kExpose
                     : name == "MPI_Win_start"                          ? Role::kAccess
                     : name == "MPI_Win_complete"                       ? Role::kComplete
                     : name == "MPI_Win_wait" || name == "MPI_Win_test" ? Role::kCollect
                                                                        : Role::kOther);
  }
}

MpiCalls::Role MpiCalls::role_of(const Strand& strand) const {
  const Frame& frame = strand.stack.back();
  return is_mpi(frame.kind) ? roles_[frame.region] : Role::kOther;
}

Id MpiCalls::request_key(const Strand& strand, EventType post, std::uint64_t id) const {
  return combine(key_of(strand.rank, static_cast<std::uint32_t>(post)), id);
}

// The records of what a call completes stand at its end, but others may wait for its beginning.
void MpiCalls::enter(Strand& strand) {
  const RegionKind kind = strand.stack.back().kind;
  if (!synchronises(kind) && kind != RegionKind::kMpiIo && kind != RegionKind::kMpiLifecycle)
    return;
  Call& call = calls_[strand.here.location];
  if (call.foreseen > 0) return;
  int depth = 0;
  for (std::size_t ahead = 1; ahead < kMostRecordsInCall; ++ahead) {
    const Event* event = stage_.feed.peek(strand.here.location, ahead);
    if (event == nullptr || (event->type == kLeave && depth-- == 0)) return;
    if (event->type == kEnter) {
      if (is_mpi(stage_.ledger.kind_of(event->subject))) return;
      ++depth;
    }
    // Some tools write a blocking call as a post and its completion.
    if (event->type == kReceivePost || event->type == kSendPost || event->type == kCollectivePost) {
      return;
    }
    if (!completes(event->type)) continue;
    complete(strand, *event);
    ++call.foreseen;
  }
}

MpiCalls::Part MpiCalls::start(Strand& strand, const Event& event) {
  Part part{event};
  if (event.type == kCollective || event.type == kCollectiveEnd) {
    part.attendance = collectives_.arrive(strand, event);
    if (strand.stack.back().kind == RegionKind::kMpiOneSidedSync) {
      part.attendance.pattern = profile::WaitPattern::kOneSided;
    }
  } else if (event.peer == kNoIndex) {
    return part;
  } else if (event.type == kSend || event.type == kSendPost) {
    part.transfer = messages_.send(strand, event, event.time + stage_.ranks[strand.rank].shift_ns);
  } else {
    part.transfer = messages_.post(strand, event);
  }
  return part;
}

bool MpiCalls::must_enter_in_turn(const Strand& strand, RegionKind kind) {
  if (kind == RegionKind::kMpiWait) return posts_collectives_;
  if (kind != RegionKind::kMpiCollective) return kind == RegionKind::kMpiOneSidedSync;
  // Where nobody leaves before all have come, the order of their coming is of no account.
  const Event* next = stage_.feed.peek(strand.here.location, 1);
  return next == nullptr || next->type != kCollective || next->flow != Flow::kAllToAll ||
         !next->is_strict || !stage_.definitions.communicators[next->subject].other_ranks.empty();
}

void MpiCalls::post(Strand& strand, const Event& event) {
  const Id key = request_key(strand, event.type, event.id);
  if (event.type == kSendPost) {
    // A program may free such a request instead of completing it.
    requests_.sweep([](const Part& part) {
      return part.event.type == kSendPost &&
             (!part.transfer || part.transfer->is_received || part.transfer->lacks_an_end);
    });
    requests_[key] = start(strand, event);
    return;
  }
  std::optional<Event> end = stage_.feed.completion_of(strand.here.location);
  if (!end && event.type == kCollectivePost && !stage_.saw_pause && stage_.is_waitscopes) {
    stage_.complain("a non-blocking collective never completes");
  }
  if (!end || end->type == kCancel || requests_.find(key) != nullptr) return;
  if (event.type == kCollectivePost) {
    end->count = event.count;
    posts_collectives_ = true;
  }
  requests_[key] = start(strand, *end);
}

void MpiCalls::complete(Strand& strand, const Event& event) {
  std::vector<Part>& parts = calls_[strand.here.location].parts;
  if (event.type == kGroupSync) {
    const Role role = role_of(strand);
    if (role == Role::kExpose || role == Role::kComplete) {
      epochs_[combine(key_of(event.subject, strand.rank), role == Role::kExpose)] = strand.here;
    }
    parts.push_back({event});
    return;
  }
  if (event.type == kReceive || event.type == kCollective)
    return parts.push_back(start(strand, event));

  if (event.type != kSendEnd) stage_.feed.forget(strand.rank, event);
  const EventType post = event.type == kSendEnd      ? kSendPost
                         : event.type == kReceiveEnd ? kReceivePost
                                                     : kCollectivePost;
  const Id key = request_key(strand, post, event.id);
  Part* request = requests_.find(key);
  if (request == nullptr) {
    // It was posted in a pause, where a collective's number is lost.
    if (event.type == kReceiveEnd) parts.push_back(start(strand, event));
    if (event.type == kSendEnd) parts.push_back({event});
    return;
  }
  Part& part = parts.emplace_back(std::move(*request));
  requests_.erase(key);
  part.event.time = event.time;
  if (part.transfer) {
    (event.type == kSendEnd ? part.transfer->send : part.transfer->receive).awaited = strand.here;
  } else if (part.attendance.operation) {
    part.attendance.operation->awaited = strand.here;
  }
}

void MpiCalls::record(Strand& strand, const Event& event) {
  Call& call = calls_[strand.here.location];
  if (completes(event.type)) {
    if (call.foreseen == 0) return complete(strand, event);
    --call.foreseen;
  } else if (event.type == kSend) {
    call.parts.push_back(start(strand, event));
  } else if (event.type != kCancel) {
    post(strand, event);
  } else {
    stage_.feed.forget(strand.rank, event);
    const Id key = request_key(strand, kSendPost, event.id);
    const Part* request = requests_.find(key);
    if (request != nullptr && request->transfer) messages_.cancel_send(*request->transfer);
    requests_.erase(key);
  }
}

}  // namespace waitscope::trace
