#include "papi_metrics/library/event_set.h"

#include <unistd.h>

namespace waitscope::papi {

bool EventSet::create(int component) {
  return papi_.create_eventset(&handle_) == PAPI_OK &&
         papi_.assign_eventset_component(handle_, component) == PAPI_OK;
}

EventSet::EventSet(const Library& papi, const EventGroup& group) : papi_(papi) {
  if (!create(group.component)) return;
  // An attached set is read through the kernel, which is right from any thread, and it leaves free
  // the one set that PAPI lets a thread run.
  is_attached_ = group.component == 0 && papi.attach(handle_, gettid()) == PAPI_OK;
  if (group.is_multiplexed && papi.set_multiplex(handle_) != PAPI_OK) return;
  for (const int code : group.codes) {
    if (papi.add_event(handle_, code) != PAPI_OK) return;
  }
  is_running_ = papi.start(handle_) == PAPI_OK;
}

EventSet::EventSet(const Library& papi, int code, int period, PAPI_overflow_handler_t handler)
    : papi_(papi) {
  // Other components imitate overflows with SIGPROF, which is the program's.
  if (papi.get_event_component(code) != 0 || !create(0)) return;
  if (papi.add_event(handle_, code) != PAPI_OK) return;
  if (papi.overflow(handle_, code, period, 0, handler) != PAPI_OK) return;
  overflowing_code_ = code;
  is_running_ = papi.start(handle_) == PAPI_OK;
}

EventSet::~EventSet() {
  if (is_running_) papi_.stop(handle_, nullptr);
  if (overflowing_code_ != 0) papi_.overflow(handle_, overflowing_code_, 0, 0, nullptr);
  if (handle_ == PAPI_NULL) return;
  papi_.cleanup_eventset(handle_);
  papi_.destroy_eventset(&handle_);
}

bool EventSet::read(std::span<long long> totals) const {
  return is_running_ && papi_.read(handle_, totals.data()) == PAPI_OK;
}

}  // namespace waitscope::papi
