#include "aggregator/trace/otf2/thread_events.h"

#include <array>

namespace waitscope::trace::otf2 {
namespace {

using profile::RegionKind;

constexpr std::size_t kMostMetrics = 255;

// They only split the time of their parents, which the trace's own records do as well.
constexpr bool is_hidden(RegionKind kind) {
  return kind == RegionKind::kOmpOverhead || kind == RegionKind::kOmpLockWait;
}

constexpr bool is_edge(std::uint32_t code) {
  return code >= notes::kFirstNode || code <= notes::kLeavePiece;
}

}  // namespace

ThreadEvents::ThreadEvents(EventWriter writer, NoteStream& stream, RankState& rank)
    : writer_(std::move(writer)),
      stream_(stream),
      rank_(rank),
      mpi_(writer_, rank.definitions, rank.mpi),
      openmp_(writer_, rank.definitions, rank.openmp) {}

void ThreadEvents::add_node(const NodeCodeRow& node) {
  if (node.code >= notes::kLastNode) return;
  nodes_.resize(std::max<std::size_t>(nodes_.size(), node.code + 1));
  nodes_[node.code] = {node.node, node.kind};
}

[[gnu::always_inline]] inline std::optional<Ticks> ThreadEvents::time_of(
    const notes::Word* record) const {
  const std::uint32_t code = notes::code_of(*record);
  if (is_edge(code)) return base_ + notes::value_of(*record);
  if (code == notes::kLock) return Ticks{NoteStream::note_in<notes::Lock>(record).time};
  if (code == notes::kTaskCreated || code == notes::kTaskEnded) {
    return NoteStream::note_in<notes::TaskCreated>(record).time;
  }
  return std::nullopt;
}

ThreadEvents::Stop ThreadEvents::write_until(Ticks limit) {
  while (const notes::Word* record = stream_.peek()) {
    if (!rank_.allowance.has_more()) break;
    const std::optional<Ticks> time = time_of(record);
    if (time && *time > limit) return {Stop::kTime, *time};
    latest_ = time.value_or(latest_);
    rank_.allowance.use(stream_.skip());
    const std::uint32_t code = notes::code_of(*record);
    if (code >= notes::kFirstNode) {
      enter(code, latest_);
    } else if (is_edge(code)) {
      leave(latest_, code == notes::kLeave);
    } else if (code == notes::kTeam && held_.what == HeldEdge::kParallelEntry) {
      return {Stop::kTeam, held_.time, NoteStream::note_in<notes::Team>(record)};
    } else {
      add_note(record);
    }
  }
  return {Stop::kEnd};
}

void ThreadEvents::add_note(const notes::Word* record) {
  switch (notes::code_of(*record)) {
    case notes::kTimeBase:
      base_ = NoteStream::note_in<notes::TimeBase>(record).time;
      return;
    case notes::kFlush:
      return writer_.note_flush(NoteStream::note_in<notes::Flush>(record));
    case notes::kCount:
      return add_count(NoteStream::note_in<notes::Count>(record));
    case notes::kTransfer:
      return begin_transfer(NoteStream::note_in<notes::Transfer>(record));
    case notes::kTaskStarts:
    case notes::kTaskResumes:
      task_ = *record;
      return;
    case notes::kTaskEnded:
      move_to(latest_);
      openmp_.begin_task(NoteStream::note_in<notes::TaskEnded>(record).task, false);
      return openmp_.end_task(true);
    case notes::kTaskCreated:
      move_to(latest_);
      return openmp_.create_task(NoteStream::note_in<notes::TaskCreated>(record).task);
    case notes::kLock:
      move_to(latest_);
      return openmp_.add_lock(NoteStream::note_in<notes::Lock>(record));
    default:
      return mpi_.add(record, latest_);
  }
}

// A thread's last counts come with no edge, and the next thread in its place has newer ones.
void ThreadEvents::add_count(const notes::Count& count) {
  if (!counts_.empty() && counts_.front().event == count.event) counts_.clear();
  counts_.push_back(count);
}

void ThreadEvents::move_to(Ticks time) {
  write_held_edge();
  writer_.advance(time, false);
}

void ThreadEvents::enter(std::uint32_t code, Ticks time) {
  if (code >= nodes_.size() || is_hidden(nodes_[code].kind) || writer_.is_in_last_pause(time)) {
    counts_.clear();
    return visits_.push_back({.is_hidden = true});
  }
  write_held_edge();
  Node& node = nodes_[code];
  if (!node.region) node.region = rank_.definitions.region(node.id);
  visits_.push_back({*node.region, node.kind, false});
  writer_.advance(time, true);
  if (node.kind == RegionKind::kOmpParallel) {
    return hold({HeldEdge::kParallelEntry, visits_.size() - 1, *node.region, time});
  }
  if (node.kind == RegionKind::kOmpTask) {
    const notes::Word mark = std::exchange(task_, 0);
    openmp_.begin_task(notes::value_of(mark), notes::code_of(mark) != notes::kTaskResumes);
  }
  write_edge(OTF2_EvtWriter_Enter, *node.region, counts_);
}

void ThreadEvents::join_team(std::span<const std::uint32_t> threads, bool is_forker) {
  visits_[held_.depth].has_team = true;
  openmp_.begin_team(threads, is_forker);
  write_held_edge();
}

void ThreadEvents::leave(Ticks time, bool is_last_piece) {
  if (visits_.empty()) return;
  const Visit visit = visits_.back();
  visits_.pop_back();
  if (visit.is_hidden) return counts_.clear();
  write_held_edge();
  if (is_mpi(visit.kind)) return hold({HeldEdge::kCallEnd, 0, visit.region, time});
  writer_.advance(time, false);
  write_leave(visit.region, counts_);
  if (visit.has_team) openmp_.end_team();
  if (visit.kind == RegionKind::kOmpTask) openmp_.end_task(is_last_piece);
}

void ThreadEvents::hold(HeldEdge edge) {
  held_ = edge;
  std::swap(counts_, held_counts_);
}

void ThreadEvents::write_held_edge() {
  const HeldEdge::What what = std::exchange(held_.what, HeldEdge::kNothing);
  if (what == HeldEdge::kParallelEntry)
    write_edge(OTF2_EvtWriter_Enter, held_.region, held_counts_);
  if (what != HeldEdge::kCallEnd) return;
  writer_.advance(held_.time, false);
  write_leave(held_.region, held_counts_);
}

void ThreadEvents::write_edge(decltype(&OTF2_EvtWriter_Enter) record, OTF2_RegionRef region,
                              std::vector<notes::Count>& counts) {
  if (!counts.empty()) {
    counts.resize(std::min(counts.size(), kMostMetrics));
    std::array<OTF2_Type, kMostMetrics> types;
    std::array<OTF2_MetricValue, kMostMetrics> values;
    for (std::size_t i = 0; i < counts.size(); ++i) {
      types[i] = OTF2_TYPE_UINT64;
      values[i].unsigned_int = std::max<std::int64_t>(counts[i].total, 0);
    }
    writer_.write(OTF2_EvtWriter_Metric, rank_.definitions.metric(counts), counts.size(),
                  types.data(), values.data());
    counts.clear();
  }
  writer_.write(record, region);
}

void ThreadEvents::begin_transfer(const notes::Transfer& transfer) {
  writer_.write(OTF2_EvtWriter_IoOperationBegin, rank_.definitions.file(transfer.file),
                transfer.is_write != 0 ? OTF2_IO_OPERATION_MODE_WRITE : OTF2_IO_OPERATION_MODE_READ,
                OTF2_IO_OPERATION_FLAG_NONE, std::uint64_t{transfer.bytes},
                transfer_count_ + transfers_.size());
  transfers_.push_back(transfer);
}

void ThreadEvents::write_leave(OTF2_RegionRef region, std::vector<notes::Count>& counts) {
  for (const notes::Transfer& transfer : transfers_) {
    writer_.write(OTF2_EvtWriter_IoOperationComplete, rank_.definitions.file(transfer.file),
                  std::uint64_t{transfer.bytes}, transfer_count_++);
  }
  transfers_.clear();
  write_edge(OTF2_EvtWriter_Leave, region, counts);
}

std::optional<LocationRow> ThreadEvents::close(std::optional<Ticks> end) {
  counts_.clear();
  const Ticks time = std::max(end.value_or(0), latest_);
  while (!visits_.empty()) leave(time, false);
  write_held_edge();
  if (time != 0) writer_.advance(time, true);
  return writer_.close();
}

}  // namespace waitscope::trace::otf2
