#include "aggregator/record/stack.h"

namespace waitscope::record {
namespace {

ModuleRole role_of(const StackFrame& frame) {
  return frame.module == nullptr ? ModuleRole::kLibrary : frame.module->role;
}

}  // namespace

void Stack::unwind(const void* inner_limit, bool stop_at_openmp_body) {
  begin(stop_at_openmp_body);
  StackWalker walker(Registers::here(), earlier_);
  do {
    if (count_ == 0 &&
        walker.frame().stack_pointer <= reinterpret_cast<std::uintptr_t>(inner_limit)) {
      entry_point_ = walker.frame();
    } else if (!add(walker.frame())) {
      break;
    }
  } while (walker.step_out());
  finish(walker);
}

void Stack::unwind_interrupted(const void* context, bool stop_at_openmp_body) {
  begin(stop_at_openmp_body);
  StackWalker walker(Registers::of_interrupted(context), earlier_);
  for (std::size_t step = 0; step < kMostFrames; ++step) {
    const bool is_wrapper = step > 0 && role_of(walker.frame()) == ModuleRole::kTool;
    if ((!is_wrapper && !add(walker.frame())) || !walker.step_out()) break;
  }
  finish(walker);
}

void Stack::begin(bool stop_at_openmp_body) {
  stop_at_openmp_body_ = stop_at_openmp_body;
  reached_program_ = false;
  count_ = program_begin_ = 0;
  start_ = profile::kCut;
}

bool Stack::add(const StackFrame& frame) {
  frames_[count_++] = frame;
  const ModuleRole role = role_of(frame);
  if (!reached_program_ && is_runtime(role)) program_begin_ = count_;
  if (reached_program_ && stop_at_openmp_body_ && role == ModuleRole::kOpenMp) {
    start_ = profile::kOpenMpBody;
    return false;
  }
  reached_program_ |= !is_runtime(role) && role != ModuleRole::kSystem;
  return count_ < kMostFrames;
}

void Stack::finish(StackWalker& walker) {
  if (walker.is_at_thread_base()) start_ = profile::kThreadBase;
  program_end_ = count_;
  if (start_ == profile::kCut) return;
  walker.vouch_for_stack();
  // The outermost frame is _start, clone or the runtime's call of the body.
  if (program_end_ > program_begin_) --program_end_;
  while (start_ == profile::kThreadBase && program_end_ > program_begin_) {
    const ModuleRole role = role_of(frames_[program_end_ - 1]);
    if (role != ModuleRole::kSystem && !is_runtime(role)) break;
    --program_end_;
  }
}

}  // namespace waitscope::record
