#include "aggregator/trace/otf2/event_writer.h"

#include "aggregator/trace/conventions.h"

namespace waitscope::trace::otf2 {
namespace {

constexpr Ticks kNever = ~Ticks{0};

}  // namespace

std::vector<Pause> read_pauses(NoteStream& stream) {
  std::vector<Pause> pauses;
  for (; const notes::Word* record = stream.peek(); stream.skip()) {
    if (notes::code_of(*record) != notes::kPause) continue;
    const auto note = NoteStream::note_in<notes::Pause>(record);
    const bool is_paused = !pauses.empty() && !pauses.back().all_paused;
    if (note.is_paused != 0 && !is_paused) pauses.push_back({note.now});
    if (note.is_paused == 0 && is_paused) pauses.back().all_paused = note.wall - note.now;
  }
  return pauses;
}

EventWriter::EventWriter(OTF2_Archive* archive, std::uint32_t rank, std::uint32_t thread,
                         const ClockLine& line, std::span<const Pause> pauses)
    : thread(thread),
      archive_(archive),
      location_(location_of(rank, thread)),
      attributes_(checked(OTF2_AttributeList_New()), OTF2_AttributeList_Delete),
      line_(line),
      pauses_(pauses) {}

void EventWriter::open() {
  writer_ = checked(OTF2_Archive_GetEvtWriter(archive_, location_));
  begin_ns_ = now_ns_;
}

void EventWriter::attach_to_next(OTF2_AttributeRef attribute, std::uint64_t value) {
  next_attributes_ = attributes_.get();
  check(OTF2_AttributeList_AddUint64(next_attributes_, attribute, value));
}

// It waits for its time, since the events that follow may have happened before it.
void EventWriter::note_flush(const notes::Flush& flush) {
  if (flush_) write_flush();
  flush_ = flush;
  next_interruption_ = std::min(next_interruption_, flush.begin);
}

void EventWriter::write_flush() {
  now_ns_ = std::max(now_ns_, line_.at(flush_->begin + paused_));
  flushed_ns_ = std::max(now_ns_, line_.at(flush_->end + paused_));
  write(OTF2_EvtWriter_BufferFlush, flushed_ns_);
  flush_.reset();
}

void EventWriter::write_pause(const Pause& pause) {
  const auto write_mode = [&](OTF2_MeasurementMode mode) {
    now_ns_ = std::max(now_ns_, line_.at(pause.stands_at + paused_));
    if (writer_ != nullptr || thread == 0) write(OTF2_EvtWriter_MeasurementOnOff, mode);
  };
  write_mode(OTF2_MEASUREMENT_OFF);
  if (!pause.all_paused) return;
  paused_ = std::max(paused_, *pause.all_paused);
  write_mode(OTF2_MEASUREMENT_ON);
}

void EventWriter::write_interruptions(Ticks time, bool is_beginning) {
  while (true) {
    const Ticks pause = next_pause_ < pauses_.size() ? pauses_[next_pause_].stands_at : kNever;
    const Ticks flush = flush_ ? flush_->begin : kNever;
    next_interruption_ = std::min(pause, flush);
    if (flush <= time && flush <= pause) {
      write_flush();
    } else if (pause < time || (pause == time && is_beginning)) {
      write_pause(pauses_[next_pause_++]);
    } else {
      return;
    }
  }
}

std::optional<LocationRow> EventWriter::close() {
  if (writer_ == nullptr && thread != 0) return std::nullopt;
  if (writer_ == nullptr) open();
  LocationRow row{thread, 0, begin_ns_, std::max(now_ns_, flushed_ns_)};
  check(OTF2_EvtWriter_GetNumberOfEvents(writer_, &row.events));
  check(OTF2_Archive_CloseEvtWriter(archive_, writer_));
  return row;
}

}  // namespace waitscope::trace::otf2
