#include <algorithm>

#include "reports/trace/replay/mpi_calls.h"

namespace waitscope::trace {
namespace {

using enum EventType;
using profile::RegionKind;
using profile::WaitPattern;

constexpr std::size_t kFarthestProbe = 256;  // Events between a probe and its receive.
// Polls that come faster than this, on average, have no work between them.
constexpr std::uint64_t kSpinningNs = 20'000;
constexpr std::uint64_t kSlowestLatencyNs = 20'000;
constexpr std::uint64_t kSlowestNsPerByte = 1;
constexpr std::uint64_t kLeastStalledBytes = 4096;  // Smaller messages leave at once.

bool is_receive(const Event& event) { return event.type == kReceive || event.type == kReceiveEnd; }

// Most MPIs move data only while both sides are in a call. So a transfer that should long have been
// over when the other side came to complete it was waiting for that.
bool was_stalled(const Mark& awaited, std::uint64_t since_ns, std::uint64_t bytes) {
  return awaited.time > since_ns + kSlowestLatencyNs + bytes * kSlowestNsPerByte;
}

}  // namespace

bool MpiCalls::must_leave_in_turn(const Strand& strand) const {
  const auto is_settled = [](const Part& part) {
    if (const Operation* operation = part.attendance.operation.get()) {
      return part.event.type == kCollective && operation->arrived == operation->members;
    }
    return part.transfer && part.transfer->send.posted && part.transfer->receive.posted &&
           part.transfer->bytes < kLeastStalledBytes;
  };
  return role_of(strand) == Role::kProbe ||
         !std::ranges::all_of(calls_[strand.here.location].parts, is_settled);
}

bool MpiCalls::is_ready(Strand& strand, bool gives_up) {
  Call& call = calls_[strand.here.location];
  for (; call.ready < call.parts.size(); ++call.ready) {
    const Part& part = call.parts[call.ready];
    std::optional<std::uint64_t> ready_ns = 0;
    if (Operation* operation = part.attendance.operation.get()) {
      ready_ns = Collectives::ready_time(part.attendance);
      if (gives_up) std::erase(operation->waiters, strand.rank);
      if (!ready_ns && !gives_up) operation->waiters.push_back(strand.rank);
    } else if (part.transfer && is_receive(part.event) && !part.transfer->lacks_an_end) {
      ready_ns = part.transfer->send.posted ? std::optional(part.transfer->sent_ns) : std::nullopt;
      part.transfer->waiter = ready_ns || gives_up ? kNoIndex : strand.rank;
    }
    if (!ready_ns && !gives_up) return false;
    if (!ready_ns && !stage_.saw_pause && stage_.is_waitscopes) {
      stage_.complain(part.transfer ? "a message is received that was never sent"
                                    : "a rank is missing from a collective");
    }
    const std::uint64_t ended_ns = part.event.time + stage_.ranks[strand.rank].shift_ns;
    if (ready_ns > ended_ns) stage_.shift(strand.rank, part.event.time, *ready_ns - ended_ns);
  }
  return true;
}

bool MpiCalls::find_message_cause(const Strand& strand, const Part& part, std::uint64_t now,
                                  Cause& cause) {
  Transfer& transfer = *part.transfer;
  const bool receives = is_receive(part.event);
  const Transfer::End& other = receives ? transfer.send : transfer.receive;
  if (!receives && !other.posted) {
    return !transfer.lacks_an_end && !stage_.ranks[part.event.peer].is_paused;
  }
  if (receives) {
    transfer.is_received = true;
    // Some tools give the size of the buffer.
    if (!other.posted || transfer.bytes > part.event.amount) return false;
    ++stage_.totals.messages;
    if (stage_.observer != nullptr) {
      stage_.observer->on_message({other.posted.location, strand.here.location, transfer.sent_ns,
                                   part.event.time + stage_.ranks[strand.rank].shift_ns,
                                   part.event.subject, part.event.tag, transfer.bytes});
    }
  }
  const WaitPattern pattern = receives ? WaitPattern::kLateSender : WaitPattern::kLateReceiver;
  cause.take_later(other.posted, pattern, now);
  if (was_stalled(other.awaited, std::max(strand.here.time, other.posted.time), transfer.bytes) &&
      transfer.bytes >= kLeastStalledBytes) {
    cause.take_later(other.awaited, pattern, now);
  }
  return true;
}

bool MpiCalls::find_cause(const Strand& strand, const Part& part, std::uint64_t now, Cause& cause) {
  if (part.transfer) return find_message_cause(strand, part, now, cause);
  if (const Operation* operation = part.attendance.operation.get()) {
    // Whatever the operation needs, data may travel through any member.
    cause.take_later(operation->latest, part.attendance.pattern, now);
    if (was_stalled(operation->awaited, std::max(strand.here.time, operation->latest.time),
                    part.event.amount + part.event.received)) {
      cause.take_later(operation->awaited, part.attendance.pattern, now);
    }
    collectives_.depart(part.attendance);
    return Collectives::ready_time(part.attendance).has_value();
  }
  if (part.event.type != kGroupSync) return part.event.peer != kNoIndex || !is_receive(part.event);
  const Role role = role_of(strand);
  if (role == Role::kExpose) return true;
  for (const std::uint32_t rank : stage_.definitions.groups[part.event.peer]) {
    const Id key = combine(key_of(part.event.subject, rank), role != Role::kCollect);
    if (const Mark* mark = epochs_.find(key)) cause.take_later(*mark, WaitPattern::kOneSided, now);
  }
  return true;
}

// A probe has no record. What it found is taken to be the message that is received next.
const Transfer* MpiCalls::probed_message(const Strand& strand) {
  const bool is_poll = strand.stack.back().kind == RegionKind::kMpiPoll;
  for (std::size_t ahead = 1; ahead < kFarthestProbe; ++ahead) {
    const Event* event = stage_.feed.peek(strand.here.location, ahead);
    if (event == nullptr) break;
    if (event->type == kReceive) return messages_.next_for(strand.rank, *event);
    if (event->type == kReceivePost) {
      const std::optional<Event> end = stage_.feed.completion_of(strand.here.location, ahead);
      return end && end->type == kReceiveEnd ? messages_.next_for(strand.rank, *end) : nullptr;
    }
    if (is_poll && event->type == kEnter && roles_[event->subject] == Role::kProbe) break;
  }
  return nullptr;
}

// Its time is waiting, for a rank that is known only once a poll succeeds.
void MpiCalls::add_empty_poll(Strand& strand, std::uint64_t now) {
  Call& call = calls_[strand.here.location];
  if (call.polls.empty()) call.polling_since = strand.here.time;
  const std::uint32_t cell = strand.stack.back().cell;
  const std::uint64_t before_ns = stage_.ledger.cells[cell].self_ns;
  stage_.pass(strand, now);
  auto entry = std::ranges::find(call.polls, cell, [](const auto& poll) { return poll.first; });
  if (entry == call.polls.end()) entry = call.polls.insert(entry, {cell, 0});
  entry->second += stage_.ledger.cells[cell].self_ns - before_ns;
  ++call.poll_count;
}

void MpiCalls::book_polls(Strand& strand, Cause cause) {
  Call& call = calls_[strand.here.location];
  std::uint64_t polled_ns = 0;
  for (const auto& [cell, ns] : call.polls) {
    stage_.ledger.add_wait(
        cell, cause.pattern,
        cause.mark == nullptr ? profile::kOtherRanks : stage_.strands[cause.mark->location].rank,
        ns);
    polled_ns += ns;
  }
  const bool was_spinning =
      strand.here.time - call.polling_since < polled_ns + call.poll_count * kSpinningNs;
  if (was_spinning && cause.mark != nullptr && cause.mark->time > call.polling_since &&
      cause.mark->time <= strand.here.time) {
    stage_.follow(strand, *cause.mark, call.polls.back().first);
  }
  call.polls.clear();
  call.poll_count = 0;
}

void MpiCalls::leave(Strand& strand, std::uint64_t now) {
  Call& call = calls_[strand.here.location];
  const Frame& frame = strand.stack.back();
  Cause cause, receiver;
  bool is_paired = !call.parts.empty();
  for (const Part& part : call.parts) {
    const bool sends = part.transfer && !is_receive(part.event);
    is_paired &= find_cause(strand, part, now, sends ? receiver : cause);
  }
  if (const Transfer* found = role_of(strand) == Role::kProbe ? probed_message(strand) : nullptr) {
    cause.take_later(found->send.posted, WaitPattern::kLateSender, now);
    is_paired = cause.mark != nullptr;
  }
  if (frame.kind == RegionKind::kMpiPoll && call.parts.empty() && !is_paired) {
    return add_empty_poll(strand, now);
  }
  if (!call.polls.empty() && frame.kind != RegionKind::kMpiLocal) {
    book_polls(strand, cause.mark != nullptr ? cause : receiver);
  }

  Ledger::Cell& cell = stage_.ledger.cells[frame.cell];
  const std::uint64_t before_ns = cell.self_ns;
  if (synchronises(frame.kind) || frame.kind == RegionKind::kMpiPoll) {
    // A send may have been over long before its receive came, so it only gets the rest.
    if (is_paired && receiver.mark != nullptr &&
        (cause.mark == nullptr || receiver.mark->time > cause.mark->time)) {
      if (cause.mark != nullptr && cause.mark->time > strand.here.time) {
        stage_.pass(strand, cause.mark->time, cause);
      }
      cause = receiver;
    }
    stage_.pass(strand, now, is_paired ? cause : Cause{});
    if (!is_paired) cell.unpaired_ns += cell.self_ns - before_ns;
  } else {
    // The account has no waiting in I/O, but the path still leads to whoever came last.
    const bool has_waited = cause.mark != nullptr && cause.mark->time > strand.here.time;
    stage_.pass(strand, now);
    if (has_waited && frame.kind == RegionKind::kMpiIo)
      stage_.follow(strand, *cause.mark, frame.cell);
  }
  call.parts.clear();
  call.ready = 0;
}

}  // namespace waitscope::trace
