#include "aggregator/record/path_slots.h"

#include "aggregator/record/registers.h"

namespace waitscope::record {
namespace {

const std::uintptr_t* words_at(std::uintptr_t address) {
  return reinterpret_cast<const std::uintptr_t*>(address);
}

#if defined(__aarch64__)

// Each callee's frame record holds its caller's frame pointer, then the return address.
const std::uintptr_t* return_address_place(const StackFrame& callee, const StackFrame& frame) {
  const bool has_record =
      callee.frame_register >= callee.stack_pointer && callee.frame_register < frame.stack_pointer;
  return has_record ? words_at(callee.frame_register) + 1 : nullptr;
}

const std::uintptr_t* saved_register_place(const StackFrame& callee, const StackFrame& frame) {
  const std::uintptr_t* place = return_address_place(callee, frame);
  return place == nullptr ? nullptr : place - 1;
}

#else

const std::uintptr_t* return_address_place(const StackFrame&, const StackFrame& frame) {
  return words_at(frame.stack_pointer) - 1;
}

// Where `callee` keeps its caller's frame register: at its own frame pointer, or else among the six
// registers that it may push after the return address.
const std::uintptr_t* saved_register_place(const StackFrame& callee, const StackFrame& frame) {
  const auto holds_it = [&](const std::uintptr_t* place) {
    return place >= words_at(callee.stack_pointer) && place < words_at(frame.stack_pointer) &&
           Slot{place}.read() == frame.frame_register;
  };
  if (holds_it(words_at(callee.frame_register))) return words_at(callee.frame_register);
  for (int pushed = 2; pushed <= 7; ++pushed) {
    if (holds_it(words_at(frame.stack_pointer) - pushed))
      return words_at(frame.stack_pointer) - pushed;
  }
  return nullptr;
}

#endif

}  // namespace

std::span<Slot> find_path_slots(const Stack& stack, std::span<Slot> room) {
  const std::span<const StackFrame> all = stack.all_frames();
  // One frame past the program's shows that the path ends there; start-up code never varies.
  const std::size_t program_end =
      stack.program_frames().data() + stack.program_frames().size() - all.data();
  const auto frames = all.first(std::min(program_end + 1, all.size()));

  std::size_t count = 0;
  const std::uintptr_t* frame_register_place = nullptr;
  for (std::size_t i = 0; i < frames.size(); ++i) {
    const StackFrame& frame = frames[i];
    const StackFrame& callee = i == 0 ? stack.entry_point() : frames[i - 1];
    Slot return_address{return_address_place(callee, frame)};
    // Past a signal frame or a change of stacks, nothing can be checked.
    if (return_address.place == nullptr || frame.stack_pointer <= callee.stack_pointer ||
        without_signature(return_address.read()) != frame.address + 1) {
      break;
    }
    return_address.value = return_address.read();
    room[count++] = return_address;

    // A frame with a frame pointer may vary in size (alloca, automatic arrays), and would then
    // leave stale return addresses that match. Its frame pointer tells its size.
    if (callee.frame_register != frame.frame_register) {
      frame_register_place = saved_register_place(callee, frame);
    }
    const bool has_frame_pointer = i + 1 < frames.size() &&
                                   frame.frame_register >= frame.stack_pointer &&
                                   frame.frame_register < frames[i + 1].stack_pointer;
    if (has_frame_pointer && frame_register_place != nullptr) {
      room[count++] = {frame_register_place, frame.frame_register};
    }
  }
  return room.first(count);
}

}  // namespace waitscope::record
