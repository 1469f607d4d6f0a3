#pragma once

#include <memory>
#include <vector>

#include "aggregator/record/counters.h"
#include "papi_metrics/library/selection.h"
#include "papi_metrics/perf_descriptors.h"
#include "support/relaxed.h"

namespace waitscope::papi {

// The selected events, and the one that triggers samples if there is one, counting for the thread
// that makes this.
class ThreadCounters final : public record::CounterSet {
 public:
  ThreadCounters(const Library& papi, const Selection& selection, const Overflow* sampling,
                 bool is_primary);

  // Whether the program has closed the descriptors of any thread.
  static inline constinit Relaxed<bool> was_cut;

  bool lacks_some() const { return lacks_some_; }
  // If not, it must not be destroyed either.
  bool is_intact() const { return descriptors_.are_intact(); }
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

  PerfDescriptors descriptors_;
  std::vector<Part> parts_;
  const pthread_t owner_;
  bool lacks_some_ = false;
};

}  // namespace waitscope::papi
