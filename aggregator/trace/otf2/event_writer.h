#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "aggregator/trace/clock_line.h"
#include "aggregator/trace/otf2/archive.h"
#include "aggregator/trace/otf2/note_stream.h"
#include "aggregator/trace/otf2/part_rows.h"

namespace waitscope::trace::otf2 {

// The measurement's clock stands still in a pause, and a trace's must not.
struct Pause {
  Ticks stands_at;
  std::optional<Ticks> all_paused;  // This and all earlier ones; empty if it never ends.
};

std::vector<Pause> read_pauses(NoteStream& stream);

// One location's events, in the order of time, with its pauses and flushes in their places.
class EventWriter {
 public:
  EventWriter(OTF2_Archive* archive, std::uint32_t rank, std::uint32_t thread,
              const ClockLine& line, std::span<const Pause> pauses);

  // Moves on to an instant of the measurement's clock. What begins in a pause begins at its end.
  void advance(Ticks time, bool is_beginning) {
    if (time >= next_interruption_) write_interruptions(time, is_beginning);
    now_ns_ = std::max(now_ns_, line_.at(time + paused_));
  }

  bool is_in_last_pause(Ticks time) const {
    return !pauses_.empty() && !pauses_.back().all_paused && time >= pauses_.back().stands_at;
  }

  // Calls one of OTF2_EvtWriter_*, at the current instant.
  template <typename... Parameters, typename... Arguments>
  void write(OTF2_ErrorCode (*record)(OTF2_EvtWriter*, OTF2_AttributeList*, OTF2_TimeStamp,
                                      Parameters...),
             Arguments... arguments) {
    if (writer_ == nullptr) open();
    check(record(writer_, std::exchange(next_attributes_, nullptr), now_ns_, arguments...));
  }

  void attach_to_next(OTF2_AttributeRef attribute, std::uint64_t value);
  void note_flush(const notes::Flush& flush);

  // Empty for a thread, other than the first, that has no events.
  std::optional<LocationRow> close();

  const std::uint32_t thread;

 private:
  void open();
  void write_interruptions(Ticks time, bool is_beginning);
  void write_flush();
  void write_pause(const Pause& pause);

  OTF2_Archive* archive_;
  OTF2_LocationRef location_;
  OTF2_EvtWriter* writer_ = nullptr;
  std::unique_ptr<OTF2_AttributeList, decltype(&OTF2_AttributeList_Delete)> attributes_;
  OTF2_AttributeList* next_attributes_ = nullptr;
  ClockLine line_;
  std::span<const Pause> pauses_;
  std::size_t next_pause_ = 0;
  Ticks paused_ = 0;
  std::optional<notes::Flush> flush_;
  Ticks next_interruption_ = 0;
  std::uint64_t begin_ns_ = 0;
  std::uint64_t now_ns_ = 0;
  std::uint64_t flushed_ns_ = 0;
};

}  // namespace waitscope::trace::otf2
