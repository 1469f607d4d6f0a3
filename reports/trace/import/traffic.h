#pragma once

#include "reports/trace/import/tallies.h"

namespace waitscope::trace {

// Counts the bytes of a message, collective, one-sided or I/O event, which belong to the call that
// posted the operation. Other events are passed over.
void add_traffic(Tallies& tallies, RankTally& rank, std::uint32_t location, std::uint32_t node,
                 const Event& event);

}  // namespace waitscope::trace
