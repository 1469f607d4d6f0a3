#include "aggregator/record/node_table.h"

#include <algorithm>
#include <cstddef>

#include "aggregator/record/trace_notes.h"

namespace waitscope::record {

static_assert(sizeof(Node) <= 112, "a visit should touch no more than two cache lines of its node");

Node::Node(Id id, const Node* parent, const Region& region, const Frame* frame, Cell* details,
           std::uint32_t trace_code)
    : details(details),
      traits(kAny | kTraced | (parent == nullptr ? kRoot : 0) |
             (synchronises(region.kind) ? kSynchronises : 0)),
      kind(region.kind),
      inside_openmp_body(kind == RegionKind::kOmpParallel || kind == RegionKind::kOmpTask ||
                         (parent != nullptr && parent->inside_openmp_body)),
      trace_code(trace_code),
      id(id),
      parent(parent),
      region(region),
      frame(frame) {}

std::size_t detail_cell_count(const Region& region) {
  std::size_t count = 0;
  for (const Detail& detail : region.details) count += detail.length;
  return count;
}

Node* NodeTable::intern(Arena& arena, Need need, const Node* parent, const Region& region,
                        const Frame* frame) {
  const Id place = combine(parent == nullptr ? 0 : parent->id, frame == nullptr ? 0 : frame->id);
  const Id id = combine(place, region.id());
  if (Node* known = nodes_.find(id)) return known;
  Cell* details = nullptr;
  if (!region.details.empty()) {
    details = static_cast<Cell*>(arena.allocate(detail_cell_count(region) * sizeof(Cell), need));
    if (details == nullptr) return nullptr;
  }
  const auto trace_code = static_cast<std::uint32_t>(
      std::min<std::size_t>(notes::kFirstNode + nodes_.size(), notes::kLastNode));
  return nodes_.add(arena, need, id, id, parent, region, frame, details, trace_code);
}

}  // namespace waitscope::record
