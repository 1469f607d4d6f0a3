#pragma once

#include <span>
#include <vector>

#include "papi_metrics/library/library.h"

namespace waitscope::papi {

// Events of one of PAPI's components.
struct EventGroup {
  int component = 0;
  std::vector<int> codes;
  bool is_multiplexed = false;
};

// Calls `handler`, in a signal handler, after each `period` counts of an event of the processor.
struct Overflow {
  int code;
  int period;
  PAPI_overflow_handler_t handler;
};

// Events that count for the thread that makes this, and that destroys it. PAPI's set-up is not
// thread-safe, so no two threads do either at once.
class EventSet {
 public:
  // The overflow's event comes last, unless the group has it.
  EventSet(const Library& papi, const EventGroup& group, const Overflow* overflow = nullptr);
  EventSet(const EventSet&) = delete;
  ~EventSet();

  bool is_running() const { return is_running_; }
  // PAPI lets a thread run only one set that is not attached, and overflows only in such a one.
  // Attaching needs hardware counters.
  bool is_attached() const { return is_attached_; }
  // `totals` are zeros at first, and then what the last call left in them.
  bool update(std::span<long long> totals) const;

 private:
  const Library& papi_;
  const bool is_multiplexed_;
  int handle_ = PAPI_NULL;
  int overflowing_code_ = 0;
  bool is_attached_ = false;
  bool is_running_ = false;
};

}  // namespace waitscope::papi
