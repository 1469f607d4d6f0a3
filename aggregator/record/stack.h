#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "aggregator/record/stack_walker.h"

namespace waitscope::record {

// The calling thread's stack, innermost frame first. Too large for a thread's own stack.
class Stack {
 public:
  static constexpr std::size_t kMostFrames = 256;

  // Takes the frames outside `inner_limit`, an address in the frame of the tool's entry point.
  // Inside an OpenMP region it stops at the outlined body, as the region holds the rest of the
  // path. Safe in a signal handler.
  void unwind(const void* inner_limit, bool stop_at_openmp_body);

  // Takes the frames that a signal interrupted; `context` is the handler's ucontext_t. The tool's
  // wrappers are left out, so that the functions behind them count as the program's calls.
  void unwind_interrupted(const void* context, bool stop_at_openmp_body);

  std::span<const StackFrame> all_frames() const { return {frames_.data(), count_}; }
  // Without the runtime's frames at the inner end and the start-up code at the outer end.
  std::span<const StackFrame> program_frames() const {
    return all_frames().subspan(program_begin_, program_end_ - program_begin_);
  }
  profile::StackStart start() const { return start_; }
  // The frame just inside the first one, which says where that one's registers are saved.
  const StackFrame& entry_point() const { return entry_point_; }

 private:
  void begin(bool stop_at_openmp_body);
  // False if no more frames are wanted.
  bool add(const StackFrame& frame);
  void finish(StackWalker& walker);

  bool stop_at_openmp_body_;
  bool reached_program_;
  std::size_t count_;
  std::size_t program_begin_;
  std::size_t program_end_;
  profile::StackStart start_;
  StackFrame entry_point_;
  std::array<StackFrame, kMostFrames> frames_;
  WalkMemory earlier_;
};

}  // namespace waitscope::record
