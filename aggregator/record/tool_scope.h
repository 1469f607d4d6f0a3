#pragma once

#include <atomic>
#include <cerrno>

namespace waitscope::record {

class Thread;

struct ThreadBinding {
  Thread* recording;  // Null while the thread's events are not to be recorded.
  bool is_in_tool;
  bool is_excluded;  // It is a helper of MPI or of the tool, or has ended.
};

inline constinit thread_local ThreadBinding thread_binding{};

// While one lives, the calling thread is the tool's: whatever it calls is not recorded, samples of
// it are dropped, and the program's errno is safe.
class ToolScope {
 public:
  ToolScope() : outer_(thread_binding), program_errno_(errno) {
    thread_binding.is_in_tool = true;
    std::atomic_signal_fence(std::memory_order_seq_cst);
    thread_binding.recording = nullptr;
    std::atomic_signal_fence(std::memory_order_seq_cst);
  }
  ToolScope(const ToolScope&) = delete;
  ~ToolScope() {
    errno = program_errno_;
    std::atomic_signal_fence(std::memory_order_seq_cst);
    thread_binding.recording = outer_.recording;
    std::atomic_signal_fence(std::memory_order_seq_cst);
    thread_binding.is_in_tool = outer_.is_in_tool;
  }

 private:
  ThreadBinding outer_;
  int program_errno_;
};

}  // namespace waitscope::record
