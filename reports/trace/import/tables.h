#pragma once

#include "aggregator/profile/profile.h"
#include "reports/trace/import/tallies.h"
#include "reports/trace/replay/replay.h"

// The tables of a profile, from the sums of a trace.
namespace waitscope::trace {

// The nodes, with their regions and sites.
void add_definitions(const Definitions& definitions, const Tallies& tallies,
                     profile::Tables& shared);

// Each rank's own tables, and what the shared ones take from them.
void add_ranks(const Definitions& definitions, const Tallies& tallies, const ReplayResult& result,
               profile::Profile& profile);

}  // namespace waitscope::trace
