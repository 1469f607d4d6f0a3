#pragma once

#include <memory>
#include <vector>

#include "aggregator/record/counters.h"
#include "papi_metrics/library/selection.h"

namespace waitscope::papi {

// The selected events, and the one that triggers samples if there is one, counting for the thread
// that makes this.
class ThreadCounters final : public record::CounterSet {
 public:
  ThreadCounters(const Library& papi, const Selection& selection, const Overflow* sampling,
                 bool is_primary);

  bool lacks_some() const { return lacks_some_; }
  bool counts(std::size_t counter) const override;
  void read(record::Counts& totals) override;

 private:
  struct Part {
    std::unique_ptr<EventSet> set;
    int component;
    std::size_t first;
    std::size_t size;
    std::array<long long, record::kMostCounters + 1> totals{};  // One more for the sampled event.
  };

  std::vector<Part> parts_;
  const pthread_t owner_;
  bool lacks_some_ = false;
};

}  // namespace waitscope::papi
