#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "aggregator/profile/packing.h"
#include "aggregator/profile/tables.h"

namespace waitscope::profile {

// One rank's tables. They stay packed, so that a large job is read one rank at a time.
struct PackedRank {
  std::uint32_t rank = 0;
  std::string bytes;

  Tables tables() const { return unpack(bytes); }
  bool operator==(const PackedRank&) const = default;
};

struct Profile {
  Tables shared;                  // Definitions and job-wide statistics, merged over the ranks.
  std::vector<PackedRank> ranks;  // In rising order; a run that died may lack some.

  bool operator==(const Profile&) const = default;
};

}  // namespace waitscope::profile
