#pragma once

#include <optional>
#include <span>

#include "aggregator/profile/profile.h"
#include "aggregator/trace/conventions.h"
#include "aggregator/trace/otf2/region_definition.h"

namespace waitscope::trace::otf2 {

struct TraceSummary {
  std::uint64_t events = 0;
  std::size_t clocks = 0;
  std::optional<std::uint32_t> first_cut_rank;
};

// Makes a trace of the ranks' event files and parts. It may be called again, with corrections.
// `regions` has one for each row of the profile's nodes. Throws if a rank's part is missing.
TraceSummary write_definitions(const std::string& run_directory, const profile::Profile& profile,
                               std::span<const RegionDefinition> regions,
                               const ClockCorrections& corrections = {});

void remove_parts(const std::string& run_directory, const profile::Profile& profile);

}  // namespace waitscope::trace::otf2
