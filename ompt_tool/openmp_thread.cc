#include "ompt_tool/openmp_thread.h"

#include "aggregator/record/frames.h"

namespace waitscope::ompt {

// The stack tells the site, unless the construct was the tail call of a region's or a task's body.
// Then the stack shows only what ran that body, and the construct stands where its parent does.
Node& OpenMpThread::node_without_address(const Region& region, const void* address,
                                         const void* frame) const {
  const Node& parent = thread->current();
  if (parent.kind == RegionKind::kOmpTask && address != nullptr && &region != &kTaskloop) {
    return child(region);
  }
  Node& node = thread->tree().at_path(parent, region, {address, frame});
  const record::Frame* fork = membership.node->frame;
  const bool is_at_fork = node.frame != nullptr && fork != nullptr &&
                          node.frame->module == fork->module && node.frame->offset == fork->offset;
  return is_at_fork ? child(region) : node;
}

}  // namespace waitscope::ompt
