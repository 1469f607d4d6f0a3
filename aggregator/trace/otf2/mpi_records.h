#pragma once

#include <map>
#include <unordered_map>

#include "aggregator/trace/otf2/event_writer.h"
#include "aggregator/trace/otf2/local_definitions.h"

namespace waitscope::trace::otf2 {

// A rank's operations that are under way. Any of its threads may complete them.
struct MpiOperations {
  struct Request {
    OTF2_CommRef communicator;
    bool is_receive = false;
    std::optional<notes::Collective> collective;
  };

  std::unordered_map<std::uint64_t, Request> requests;
  // By window and target. The accesses of one epoch share a number, and so a completion.
  std::map<std::pair<OTF2_RmaWinRef, std::uint32_t>, std::uint64_t> epochs;
  std::uint64_t epoch_count = 0;
};

// Turns one thread's notes of MPI calls into records. The writer stands at the call's beginning
// until a record belongs to its end.
class MpiRecords {
 public:
  MpiRecords(EventWriter& writer, LocalDefinitions& definitions, MpiOperations& operations)
      : writer_(writer), definitions_(definitions), operations_(operations) {}

  void add(const notes::Word* record, Ticks call_end);

 private:
  void add_message(const notes::Message& message);
  void add_collective(notes::Collective collective);
  void end_request(const notes::RequestEnded& ended);
  void add_window_event(const notes::WindowEvent& event);
  void complete_accesses(OTF2_RmaWinRef window, std::uint32_t target);
  void mark_sequence(std::uint64_t& latest, std::uint64_t sequence);
  void mark_skipped();
  void move_to_end() { writer_.advance(call_end_, false); }

  EventWriter& writer_;
  LocalDefinitions& definitions_;
  MpiOperations& operations_;
  Ticks call_end_ = 0;
  Id group_ = 0;
  std::uint32_t members_seen_ = 0;
  std::optional<OTF2_CommRef> communicator_;
  std::uint64_t skipped_ = 0;
  std::unordered_map<OTF2_CommRef, std::uint64_t> latest_collectives_;
  std::unordered_map<OTF2_RmaWinRef, std::uint64_t> latest_fences_;
};

}  // namespace waitscope::trace::otf2
