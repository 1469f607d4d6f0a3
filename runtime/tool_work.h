#pragma once

#include <pthread.h>

#include "aggregator/record/tool_scope.h"

namespace waitscope::runtime {

// A ToolScope for work that may use files. Those calls are cancellation points, and a cancellation
// that the program has asked for must take effect in the program's code, not in ours.
class ToolWork {
 public:
  ToolWork() { pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &program_state_); }
  ~ToolWork() { pthread_setcancelstate(program_state_, nullptr); }

 private:
  record::ToolScope scope_;
  int program_state_ = 0;
};

}  // namespace waitscope::runtime
