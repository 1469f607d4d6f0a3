#pragma once

#include "reports/trace/read/event.h"
#include "support/id.h"

namespace waitscope::trace {

// A region inside an enclosing node. A team's regions lie under the node that forked it, on every
// thread, and a task's under its parallel region. Node 0 is the root.
struct TraceNode {
  // That of the profile, if ReplayOptions has `nodes`. Otherwise one made from the parent's
  // and the region's name, kind and place; the root's is 0.
  Id id = 0;
  std::uint32_t parent = kNoIndex;  // Comes earlier. Unknown if ReplayOptions has `nodes`.
  std::uint32_t region = kNoIndex;
};

// A message whose two ends were paired. Each time lies within the call at that end.
struct Message {
  std::uint32_t sender = 0;  // A location.
  std::uint32_t receiver = 0;
  std::uint64_t sent_ns = 0;
  std::uint64_t received_ns = 0;
  std::uint32_t communicator = 0;
  std::uint32_t tag = 0;
  std::uint64_t bytes = 0;
};

// Sees a replay. Each location's calls come in order of time, with the locations interleaved.
class Observer {
 public:
  virtual ~Observer() = default;

  // Nodes come in order of their numbers, from 0, each before its first use.
  virtual void on_node(const TraceNode& /*node*/) {}
  // A node's self time. These cover a location from its first event to its last, but for pauses.
  virtual void on_time(std::uint32_t /*location*/, std::uint32_t /*node*/,
                       std::uint64_t /*from_ns*/, std::uint64_t /*to_ns*/) {}
  // Every event. `node` is the innermost one, which for kEnter and kLeave is that of the region.
  virtual void on_event(std::uint32_t /*location*/, std::uint32_t /*node*/,
                        const Event& /*event*/) {}
  // After the kLeave, or at the location's end for a region that was left open. A task that is
  // suspended ends its regions' spans too, without `is_last`, so spans nest on a location.
  virtual void on_visit(std::uint32_t /*location*/, std::uint32_t /*node*/,
                        std::uint64_t /*enter_ns*/, std::uint64_t /*leave_ns*/, bool /*is_last*/) {}
  virtual void on_message(const Message& /*message*/) {}
};

}  // namespace waitscope::trace
