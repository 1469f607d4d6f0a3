#pragma once

#include <otf2/otf2.h>

#include <string>

#include "aggregator/profile/region_kind.h"
#include "support/id.h"

namespace waitscope::trace::otf2 {

struct RegionDefinition {
  Id node;
  profile::RegionKind kind;
  std::string name;
  std::string linkage_name;  // Empty unless it is a function.
  std::string callers;
  std::string file;
  std::uint32_t line;
  bool has_own_site;

  OTF2_Paradigm paradigm() const;
  OTF2_RegionRole role() const;
};

}  // namespace waitscope::trace::otf2
