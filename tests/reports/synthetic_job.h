#pragma once

#include <cstdint>

#include "aggregator/profile/profile.h"

namespace waitscope::test {

struct JobShape {
  std::uint32_t ranks = 4;
  std::uint32_t sites = 20;
  std::uint32_t threads = 1;
  std::uint32_t seed = 1;

  // It computes far longer than the others, which wait for it.
  std::uint32_t slow_rank() const { return ranks * 2 / 3; }
};

// A made-up job with regions of every type, samples, messages and a timeline.
profile::Profile synthetic_job(const JobShape& shape);

}  // namespace waitscope::test
