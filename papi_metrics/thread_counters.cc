#include "papi_metrics/thread_counters.h"

#include <pthread.h>

#include <algorithm>

namespace waitscope::papi {

ThreadCounters::ThreadCounters(const Library& papi, const Selection& selection, bool is_primary)
    : owner_(pthread_self()) {
  std::size_t first = 0;
  for (const EventGroup& group : selection.groups) {
    // Energy, network and such belong to the whole host, so each thread would count them again.
    const bool is_per_thread =
        group.component == 0 || group.component == papi.get_component_index("sde");
    if (is_per_thread || is_primary) {
      auto set = std::make_unique<EventSet>(papi, group);
      lacks_some_ |= !set->is_running();
      if (set->is_running()) parts_.push_back({std::move(set), first, group.codes.size()});
    }
    first += group.codes.size();
  }
}

bool ThreadCounters::counts(std::size_t counter) const {
  return std::ranges::any_of(parts_, [&](const Part& part) {
    return counter >= part.first && counter < part.first + part.size;
  });
}

void ThreadCounters::read(record::Counts& totals) {
  for (const Part& part : parts_) {
    if (!part.set->any_thread_may_read() && pthread_self() != owner_) continue;
    std::array<long long, record::kMostCounters> values;
    if (part.set->read(values)) std::copy_n(values.begin(), part.size, &totals[part.first]);
  }
}

}  // namespace waitscope::papi
