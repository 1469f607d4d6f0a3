#include "aggregator/record/stack.h"

#include <unwind.h>

namespace waitscope::record {
namespace {

#if defined(__aarch64__)
constexpr int kFrameRegister = 29;
#else
constexpr int kFrameRegister = 6;
#endif

ModuleRole role_of(const StackFrame& frame) {
  return frame.module == nullptr ? ModuleRole::kLibrary : frame.module->role;
}

}  // namespace

struct Unwinder {
  Stack& stack;
  std::uintptr_t inner_limit;
  bool stop_at_openmp_body;
  bool reached_program = false;

  static _Unwind_Reason_Code step(_Unwind_Context* context, void* self) {
    return static_cast<Unwinder*>(self)->take(context) ? _URC_NO_REASON : _URC_NORMAL_STOP;
  }

  bool take(_Unwind_Context* context) {
    int was_interrupted = 0;
    const std::uintptr_t address = _Unwind_GetIPInfo(context, &was_interrupted);
    if (address == 0) return stop(profile::kThreadBase);
    StackFrame frame{address - (was_interrupted != 0 ? 0 : 1), _Unwind_GetCFA(context),
                     _Unwind_GetGR(context, kFrameRegister)};
    if (stack.count_ == 0 && frame.stack_pointer <= inner_limit) {
      stack.entry_point_ = frame;
      return true;
    }
    frame.module = find_module(frame.address);
    stack.frames_[stack.count_++] = frame;

    const ModuleRole role = role_of(frame);
    if (!reached_program && is_runtime(role)) stack.program_begin_ = stack.count_;
    if (reached_program && stop_at_openmp_body && role == ModuleRole::kOpenMp) {
      return stop(profile::kOpenMpBody);
    }
    reached_program |= !is_runtime(role) && role != ModuleRole::kSystem;
    return stack.count_ < Stack::kMostFrames;
  }

  bool stop(profile::StackStart start) {
    stack.start_ = start;
    return false;
  }
};

void Stack::unwind(const void* inner_limit, bool stop_at_openmp_body) {
  count_ = program_begin_ = 0;
  start_ = profile::kCut;
  Unwinder unwinder{*this, reinterpret_cast<std::uintptr_t>(inner_limit), stop_at_openmp_body};
  _Unwind_Backtrace(Unwinder::step, &unwinder);

  program_end_ = count_;
  if (start_ == profile::kCut) return;
  // The outermost frame is _start, clone or the runtime's call of the body.
  if (program_end_ > program_begin_) --program_end_;
  while (start_ == profile::kThreadBase && program_end_ > program_begin_) {
    const ModuleRole role = role_of(frames_[program_end_ - 1]);
    if (role != ModuleRole::kSystem && !is_runtime(role)) break;
    --program_end_;
  }
}

}  // namespace waitscope::record
