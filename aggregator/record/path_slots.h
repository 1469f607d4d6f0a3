#pragma once

#include <span>

#include "aggregator/record/key_cache.h"
#include "aggregator/record/stack.h"

namespace waitscope::record {

// Finds the words on the stack that prove a later call to be on the same path as `stack`, from the
// inside out: each one lies where it does because those before it have their values. `room` holds
// two slots per frame.
std::span<Slot> find_path_slots(const Stack& stack, std::span<Slot> room);

}  // namespace waitscope::record
