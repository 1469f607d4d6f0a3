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
  bool reached_thread_base = false;

  static _Unwind_Reason_Code step(_Unwind_Context* context, void* self) {
    return static_cast<Unwinder*>(self)->take(context) ? _URC_NO_REASON : _URC_NORMAL_STOP;
  }

  bool take(_Unwind_Context* context) {
    int was_interrupted = 0;
    const std::uintptr_t address = _Unwind_GetIPInfo(context, &was_interrupted);
    reached_thread_base = address == 0;
    if (reached_thread_base) return false;
    StackFrame frame{address - (was_interrupted != 0 ? 0 : 1), _Unwind_GetCFA(context),
                     _Unwind_GetGR(context, kFrameRegister)};
    if (stack.count_ == 0 && frame.stack_pointer <= inner_limit) {
      stack.entry_point_ = frame;
      return true;
    }
    frame.module = find_module(frame.address);
    return stack.add(frame);
  }
};

void Stack::unwind(const void* inner_limit, bool stop_at_openmp_body) {
  begin(stop_at_openmp_body);
  Unwinder unwinder{*this, reinterpret_cast<std::uintptr_t>(inner_limit)};
  _Unwind_Backtrace(Unwinder::step, &unwinder);
  finish(unwinder.reached_thread_base);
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

void Stack::finish(bool reached_thread_base) {
  if (reached_thread_base) start_ = profile::kThreadBase;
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
