#pragma once

#include "aggregator/trace/otf2/allowance.h"
#include "aggregator/trace/otf2/mpi_records.h"
#include "aggregator/trace/otf2/openmp_records.h"

namespace waitscope::trace::otf2 {

// What the threads of a rank share while their events are written.
struct RankState {
  LocalDefinitions definitions;
  MpiOperations mpi;
  OpenMpObjects openmp;
  Allowance allowance;
};

// Turns one thread's stream of notes into a location's events.
class ThreadEvents {
 public:
  struct Stop {
    enum Why : std::uint8_t { kTime, kTeam, kEnd } why;
    Ticks time;        // Of the next event.
    notes::Team team;  // The one whose threads it needs to know.
  };

  ThreadEvents(EventWriter writer, NoteStream& stream, RankState& rank);
  ThreadEvents(const ThreadEvents&) = delete;

  void add_node(const NodeCodeRow& node);
  std::uint32_t thread() const { return writer_.thread; }

  // Writes the events up to and at this instant.
  Stop write_until(Ticks limit);
  // The answer to a stop for a team.
  void join_team(std::span<const std::uint32_t> threads, bool is_forker);
  // Ends the open visits at `end`, or else with the last event.
  std::optional<LocationRow> close(std::optional<Ticks> end);

 private:
  struct Node {
    Id id = 0;
    profile::RegionKind kind = profile::RegionKind::kOmpOverhead;
    std::optional<OTF2_RegionRef> region;
  };

  struct Visit {
    OTF2_RegionRef region;
    profile::RegionKind kind;
    bool is_hidden;
    bool has_team = false;
  };

  // An edge that waits for the notes that follow it.
  struct HeldEdge {
    enum What : std::uint8_t { kNothing, kParallelEntry, kCallEnd } what = kNothing;
    std::size_t depth;
    OTF2_RegionRef region;
    Ticks time;
  };

  std::optional<Ticks> time_of(const notes::Word* record) const;
  void add_note(const notes::Word* record);
  void add_count(const notes::Count& count);
  void enter(std::uint32_t code, Ticks time);
  void leave(Ticks time, bool is_last_piece);
  void hold(HeldEdge edge);
  void write_held_edge();
  void move_to(Ticks time);
  void write_edge(decltype(&OTF2_EvtWriter_Enter) record, OTF2_RegionRef region,
                  std::vector<notes::Count>& counts);
  void begin_transfer(const notes::Transfer& transfer);
  void write_leave(OTF2_RegionRef region, std::vector<notes::Count>& counts);

  EventWriter writer_;
  NoteStream& stream_;
  RankState& rank_;
  MpiRecords mpi_;
  OpenMpRecords openmp_;
  std::vector<Node> nodes_;  // By code.
  std::vector<Visit> visits_;
  Ticks base_ = 0;
  Ticks latest_ = 0;
  HeldEdge held_;
  std::vector<notes::Count> counts_;  // Of the next edge.
  std::vector<notes::Count> held_counts_;
  std::vector<notes::Transfer> transfers_;  // They end with the visit.
  // Threads share the handle of a file, on which no number may repeat.
  std::uint64_t transfer_count_ = std::uint64_t{writer_.thread} << 44;
  notes::Word task_ = 0;  // The mark of the one that is about to be entered.
};

}  // namespace waitscope::trace::otf2
