#include "aggregator/record/frames.h"

namespace waitscope::record {
namespace {

// Addresses in generated code mean nothing later, so all of it is one place.
std::uint64_t offset_of(const StackFrame& frame) {
  return frame.module == nullptr ? 0 : frame.address - frame.module->load_bias;
}

Id id_under(Id caller, const StackFrame& frame) {
  return combine(caller, combine(frame.module == nullptr ? 0 : frame.module->id, offset_of(frame)));
}

}  // namespace

const Frame* FrameTable::intern(Arena& arena, Need need, profile::StackStart start,
                                std::span<const StackFrame> frames) {
  // Most often only the innermost frame is new, and one search then stands for all its callers.
  Id callers = start;
  for (std::size_t i = frames.size(); i > 1; --i) callers = id_under(callers, frames[i - 1]);
  const Frame* caller = frames.size() > 1 ? frames_.find(callers) : nullptr;
  if (caller != nullptr) frames = frames.first(1);
  for (auto frame = frames.rbegin(); frame != frames.rend(); ++frame) {
    const Id id = id_under(caller == nullptr ? start : caller->id, *frame);
    const Frame* known = frames_.find(id);
    caller = known != nullptr ? known
                              : frames_.add(arena, need, id, id, caller, start, frame->module,
                                            offset_of(*frame));
    if (caller == nullptr) break;
  }
  return caller;
}

}  // namespace waitscope::record
