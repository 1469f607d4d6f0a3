#include "aggregator/record/signal_context.h"

#include <unwind.h>

#include <csignal>

namespace waitscope::record {

bool is_on_signal_stack() {
  stack_t stack{};
  return sigaltstack(nullptr, &stack) == 0 && (stack.ss_flags & SS_ONSTACK) != 0;
}

bool is_in_signal_handler() {
  if (is_on_signal_stack()) return true;
  struct Search {
    int was_interrupted = 0;
    int frames_left = 64;
  } search;
  _Unwind_Backtrace(
      [](_Unwind_Context* context, void* state) {
        auto& [was_interrupted, frames_left] = *static_cast<Search*>(state);
        _Unwind_GetIPInfo(context, &was_interrupted);
        return was_interrupted != 0 || --frames_left == 0 ? _URC_NORMAL_STOP : _URC_NO_REASON;
      },
      &search);
  return search.was_interrupted != 0;
}

}  // namespace waitscope::record
