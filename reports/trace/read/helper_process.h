#pragma once

#include <sys/types.h>

#include <cstdint>
#include <functional>

#include "support/file.h"

namespace waitscope::trace {

// A copy of this process that answers questions, so that a library that crashes or loops on a
// damaged file costs only a TraceError.
class HelperProcess {
 public:
  struct Words {
    std::uint64_t first = 0;
    std::uint64_t second = 0;
    std::uint64_t third = 0;
  };

  // `answer` runs in the copy. What it throws, await_answer() throws as a TraceError.
  explicit HelperProcess(const std::function<Words(Words)>& answer);
  HelperProcess(const HelperProcess&) = delete;
  ~HelperProcess();

  // One question at a time.
  void ask(Words question);
  Words await_answer();

 private:
  Descriptor socket_;
  pid_t id_ = 0;
};

}  // namespace waitscope::trace
