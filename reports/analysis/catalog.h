#pragma once

#include <memory>
#include <string>
#include <vector>

#include "aggregator/profile/tables.h"
#include "reports/analysis/analysis.h"

namespace waitscope::analysis {

// A profile::NodeRow, resolved. Nodes are in preorder, so node 0 is the root.
struct Node {
  Id id = 0;
  Index parent = kNone;
  Index subtree_end = 0;
  profile::RegionKind kind = profile::RegionKind::kThread;
  Index region = kNone;    // That of its parent for kOmpLockWait and kOmpOverhead.
  Index path = 0;          // That of its parent for kOmpLockWait.
  Index parallel = kNone;  // The innermost parallel region's node, which may be this one.
  // Likewise for user regions, but for those inside another of their name.
  Index user_node = kNone;
  Index outer_user_node = kNone;
  bool is_recursive = false;  // An ancestor has the same region.
  bool is_finalize = false;
  Id frame = 0;  // Its own, or else the nearest ancestor's.
};

// Where a sample, or any other stack taken inside a node, lies in the call tree.
struct StackPosition {
  Index path = 0;
  Place place;  // The innermost line of the program.
  bool is_cut = false;
};

// Turns a profile's ids into the analysis's code, regions, paths and user regions, which it adds
// to the Analysis without their figures. Unknown ids and cycles lead to the root.
class Catalog {
 public:
  Catalog(const profile::Tables& shared, Analysis& analysis);
  ~Catalog();

  const std::vector<Node>& nodes() const { return nodes_; }
  Index find_node(Id id) const;  // 0 if there is none.
  // One of the nodes of MPI_Finalize; 0 without MPI.
  Index finalize_node() const { return finalize_node_; }

  // May add paths and functions. Repeated questions are quick.
  StackPosition locate(Index node, Id frame);
  Index off_processor_path(Index node);
  Index overhead_path(Index node);
  Index runtime_path(Index path, std::string_view name);
  // The program's functions on a stack, outermost first, each with the line that it is on.
  std::vector<Place> stack(Id frame);
  // The innermost of those outside the C and C++ libraries and their headers.
  Place user_place(Id frame);

 private:
  struct Builder;

  void link_ancestors(Analysis& analysis);

  std::vector<Node> nodes_;
  Index finalize_node_ = 0;
  std::unique_ptr<Builder> builder_;
};

}  // namespace waitscope::analysis
