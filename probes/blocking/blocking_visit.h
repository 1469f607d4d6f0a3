#pragma once

#include <pthread.h>

#include "runtime/runtime.h"

// What the probes of libc's blocking calls have in common.
namespace waitscope::probes {

// The calling thread, if a call to libc that it makes now is to be recorded: not in a pause, in MPI
// or in another such call.
[[gnu::always_inline]] inline record::Thread* thread_outside_libraries() {
  record::Thread* thread = runtime::attached_thread();
  if (thread == nullptr || !clock::is_running()) return nullptr;
  const record::RegionKind kind = thread->current().kind;
  return is_mpi(kind) || kind >= record::RegionKind::kIo ? nullptr : thread;
}

// Whether the code at a return address is MPI's, OpenMP's or the tool's.
bool belongs_to_runtime(const void* return_address);

struct CallTotals {
  record::Cell calls;
  record::Cell ticks;
  record::Cell most_ticks;
};

// A visit that ends however the call does: by returning, by cancellation, or by a longjmp out of a
// signal handler, as in the old way to time out a read.
class BlockingVisit {
 public:
  BlockingVisit() = default;
  BlockingVisit(const BlockingVisit&) = delete;
  ~BlockingVisit() {
    if (thread_ != nullptr) end();
  }

  void begin(record::Thread& thread, record::Node& node, CallTotals& totals);
  // What follows, until the visit ends, is the tool's work and not part of it.
  void stop_clock() { stopped_at_ = clock::now(); }
  void add_to(CallTotals& totals) { totals_ = &totals; }

 private:
  void end();
  void leave();

  record::Thread* thread_ = nullptr;
  CallTotals* totals_;
  Ticks stopped_at_ = 0;
  _pthread_cleanup_buffer on_jump_;
};

}  // namespace waitscope::probes
