#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "aggregator/record/modules.h"

namespace waitscope::record {

struct StackFrame {
  std::uintptr_t address;         // Inside the instruction that is calling, or was interrupted.
  std::uintptr_t stack_pointer;   // As it is at that instruction.
  std::uintptr_t frame_register;  // Likewise; it may or may not serve as a frame pointer.
  const Module* module;
};

// The calling thread's stack, innermost frame first. Too large for a thread's own stack.
class Stack {
 public:
  static constexpr std::size_t kMostFrames = 256;

  // Takes the frames outside `inner_limit`, an address in the frame of the tool's entry point.
  // Inside an OpenMP region it stops at the outlined body, as the region holds the rest of the
  // path. Safe in a signal handler.
  void unwind(const void* inner_limit, bool stop_at_openmp_body);

  // For frames from another unwinder: begin(), add() from the inside out for as long as it returns
  // true, then finish().
  void begin(bool stop_at_openmp_body);
  bool add(const StackFrame& frame);
  void finish(bool reached_thread_base);

  std::span<const StackFrame> all_frames() const { return {frames_.data(), count_}; }
  // Without the runtime's frames at the inner end and the start-up code at the outer end.
  std::span<const StackFrame> program_frames() const {
    return all_frames().subspan(program_begin_, program_end_ - program_begin_);
  }
  profile::StackStart start() const { return start_; }
  // The frame just inside the first one, which says where that one's registers are saved.
  const StackFrame& entry_point() const { return entry_point_; }

 private:
  friend struct Unwinder;

  bool stop_at_openmp_body_;
  bool reached_program_;
  std::size_t count_;
  std::size_t program_begin_;
  std::size_t program_end_;
  profile::StackStart start_;
  StackFrame entry_point_;
  std::array<StackFrame, kMostFrames> frames_;
};

}  // namespace waitscope::record
