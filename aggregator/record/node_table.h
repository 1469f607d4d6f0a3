#pragma once

#include "aggregator/record/frames.h"
#include "aggregator/record/node.h"

namespace waitscope::record {

// The nodes of one thread.
class NodeTable {
 public:
  // Null if memory is refused.
  Node* intern(Arena& arena, Need need, const Node* parent, const Region& region,
               const Frame* frame);

  // Any thread may call this.
  template <typename Visit>
  void for_each(Visit visit) const {
    nodes_.for_each([&](Id, Node& node) { visit(node); });
  }

 private:
  IdTable<Node> nodes_;
};

std::size_t detail_cell_count(const Region& region);

}  // namespace waitscope::record
