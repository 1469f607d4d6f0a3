#pragma once

#include "aggregator/record/waits_lead_ups.h"
#include "aggregator/record/waits_log.h"

namespace waitscope::record::waits {

struct SlowCalls {
  const Node* node;
  std::uint32_t size_class;
  Cell calls;
  Cell messages;
  Cell bytes;
  Cell ticks;
};

struct PeerWait {
  const Node* node;
  Completions::Peer peer;
  Cell ticks;
};

// Kept in a PerThread.
struct State {
  CollectiveLog collectives;
  IdTable<SlowCalls> slow_calls;
  IdTable<PeerWait> peer_waits;
  LeadUps lead_ups;
};

}  // namespace waitscope::record::waits
