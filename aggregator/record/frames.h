#pragma once

#include <span>

#include "aggregator/record/id_table.h"
#include "aggregator/record/stack.h"

namespace waitscope::record {

// A FrameRow in memory. It never changes, so any thread may use it.
struct Frame {
  Id id;
  const Frame* caller;
  profile::StackStart start;
  const Module* module;
  std::uint64_t offset;
};

class FrameTable {
 public:
  // The innermost of `frames`, linked to its callers. Null if there is none or memory is refused.
  const Frame* intern(Arena& arena, Need need, profile::StackStart start,
                      std::span<const StackFrame> frames);

 private:
  IdTable<Frame> frames_;
};

}  // namespace waitscope::record
