#pragma once

#include <string>
#include <vector>

#include "aggregator/profile/region_kind.h"
#include "aggregator/profile/tables.h"
#include "reports/analysis/figure.h"

namespace waitscope::analysis {

inline constexpr const char* kFinalizeName = "MPI_Finalize";

struct OrderedNode {
  Id id = 0;
  Index parent = kNone;
  Id frame = 0;
  Index name = 0;  // In NodeOrder::names.
  profile::RegionKind kind = profile::RegionKind::kThread;
};

// A profile's nodes in preorder, under one root. Nodes whose parent is unknown hang from the root,
// and those in a cycle are left out. A run with MPI has a node for MPI_Finalize.
struct NodeOrder {
  explicit NodeOrder(const profile::Tables& shared);

  std::vector<OrderedNode> nodes;
  std::vector<std::string> names;  // The first is the program's.
};

}  // namespace waitscope::analysis
