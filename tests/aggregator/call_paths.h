#pragma once

#include <cstddef>
#include <span>

namespace waitscope::test {

// One call on the way to an event.
struct Step {
  int function;             // 0 and 1 have frames of one fixed size; 2 and 3 use alloca.
  std::size_t extra_bytes;  // For alloca.
};

// Makes these calls, each from the one before, and then calls `event`.
void follow(std::span<const Step> path, void (*event)());

}  // namespace waitscope::test
