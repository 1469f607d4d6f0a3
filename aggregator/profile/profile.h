#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "aggregator/profile/packing.h"
#include "aggregator/profile/tables.h"

namespace waitscope::profile {

class SectionInFile;

// One rank's tables. They stay packed, so that a large job is read one rank at a time.
struct PackedRank {
  std::uint32_t rank = 0;
  std::string bytes;
  // Where `bytes` is empty: the reader of a large profile leaves the sections in their file.
  std::shared_ptr<const SectionInFile> in_file;

  // Wherever they are. Several threads may call these at once.
  std::string read_bytes() const;
  Tables tables() const { return unpack(read_bytes()); }
  bool operator==(const PackedRank&) const = default;
};

struct Profile {
  Tables shared;                  // Definitions and job-wide statistics, merged over the ranks.
  std::vector<PackedRank> ranks;  // In rising order; a run that died may lack some.

  bool operator==(const Profile&) const = default;
};

}  // namespace waitscope::profile
