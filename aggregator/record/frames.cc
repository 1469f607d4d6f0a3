#include "aggregator/record/frames.h"

namespace waitscope::record {

const Frame* FrameTable::intern(Arena& arena, Need need, profile::StackStart start,
                                std::span<const StackFrame> frames) {
  const Frame* caller = nullptr;
  for (auto frame = frames.rbegin(); frame != frames.rend(); ++frame) {
    const Module* module = frame->module;
    // Addresses in generated code mean nothing later, so all of it is one place.
    const std::uint64_t offset = module == nullptr ? 0 : frame->address - module->load_bias;
    const Id place = combine(module == nullptr ? 0 : module->id, offset);
    const Id id = combine(caller == nullptr ? start : caller->id, place);
    const Frame* known = frames_.find(id);
    caller =
        known != nullptr ? known : frames_.add(arena, need, id, id, caller, start, module, offset);
    if (caller == nullptr) break;
  }
  return caller;
}

}  // namespace waitscope::record
