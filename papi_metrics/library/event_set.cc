#include "papi_metrics/library/event_set.h"

#include <unistd.h>

#include <algorithm>

namespace waitscope::papi {

EventSet::EventSet(const Library& papi, const EventGroup& group, const Overflow* overflow)
    : papi_(papi), is_multiplexed_(group.is_multiplexed) {
  if (papi.create_eventset(&handle_) != PAPI_OK) return;
  if (papi.assign_eventset_component(handle_, group.component) != PAPI_OK) return;
  // An attached set is read through the kernel, not from the core's registers, so that other
  // threads read it right too.
  is_attached_ =
      group.component == 0 && overflow == nullptr && papi.attach(handle_, gettid()) == PAPI_OK;
  if (group.is_multiplexed && papi.set_multiplex(handle_) != PAPI_OK) return;
  for (const int code : group.codes) {
    if (papi.add_event(handle_, code) != PAPI_OK) return;
  }
  if (overflow != nullptr) {
    const auto [code, period, handler] = *overflow;
    if (std::ranges::count(group.codes, code) == 0 && papi.add_event(handle_, code) != PAPI_OK)
      return;
    if (papi.overflow(handle_, code, period, 0, handler) != PAPI_OK) return;
    overflowing_code_ = code;
  }
  is_running_ = papi.start(handle_) == PAPI_OK;
}

EventSet::~EventSet() {
  if (is_running_) papi_.stop(handle_, nullptr);
  if (overflowing_code_ != 0) papi_.overflow(handle_, overflowing_code_, 0, 0, nullptr);
  if (handle_ == PAPI_NULL) return;
  papi_.cleanup_eventset(handle_);
  papi_.destroy_eventset(&handle_);
}

bool EventSet::update(std::span<long long> totals) const {
  // PAPI scales a multiplexed count by a factor in whole percent. On a running total, each step of
  // that factor would pass for a percent of the whole run's events, so only increments are scaled.
  const auto read = is_multiplexed_ ? papi_.accum : papi_.read;
  return is_running_ && read(handle_, totals.data()) == PAPI_OK;
}

}  // namespace waitscope::papi
