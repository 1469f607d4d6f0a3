#include "papi_metrics/thread_counters.h"

#include <pthread.h>

#include <algorithm>
#include <utility>

namespace waitscope::papi {

ThreadCounters::ThreadCounters(const Library& papi, const Selection& selection,
                               const Overflow* sampling, bool is_primary)
    : owner_(pthread_self()) {
  const auto keep = [&](std::unique_ptr<EventSet> set, const EventGroup& group, std::size_t first) {
    lacks_some_ |= !set->is_running();
    if (!set->is_running()) return;
    parts_.push_back({std::move(set), group.component, first, group.codes.size()});
  };
  std::size_t first = 0;
  for (const EventGroup& group : selection.groups) {
    // Energy, network and such belong to the whole host, so each thread would count them again.
    const bool is_per_thread =
        group.component == 0 || group.component == papi.get_component_index("sde");
    if (is_per_thread || is_primary) {
      auto set = std::make_unique<EventSet>(papi, group);
      if (sampling != nullptr && group.component == 0 && !set->is_attached()) {
        set.reset();
        set = std::make_unique<EventSet>(papi, group, std::exchange(sampling, nullptr));
      }
      keep(std::move(set), group, first);
    }
    first += group.codes.size();
  }
  if (sampling != nullptr) keep(std::make_unique<EventSet>(papi, EventGroup{}, sampling), {}, 0);
  descriptors_.adopt_new_ones();
}

bool ThreadCounters::counts(std::size_t counter) const {
  return std::ranges::any_of(parts_, [&](const Part& part) {
    return counter >= part.first && counter < part.first + part.size;
  });
}

void ThreadCounters::read(record::Counts& totals) {
  if (!is_intact()) return was_cut.set(true);
  for (Part& part : parts_) {
    if (part.size == 0 || (part.component != 0 && pthread_self() != owner_)) continue;
    if (!part.set->update(part.totals)) continue;
    std::copy_n(part.totals.begin(), part.size, &totals[part.first]);
  }
}

}  // namespace waitscope::papi
