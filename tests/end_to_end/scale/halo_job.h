#pragma once

#include <cstdint>
#include <vector>

#include "aggregator/profile/tables.h"
#include "tests/reports/profile_maker.h"

namespace waitscope::test {

// A made-up job of any size, of which each rank's part is made on its own. In each of its phases
// a rank computes, swaps halos with six neighbours and joins a reduction. The tables have as many
// rows as a real run of such a program records.
class HaloJob {
 public:
  static constexpr std::uint64_t kSteps = 1000;
  static constexpr std::uint32_t kNeighbours = 6;
  static constexpr std::uint32_t kSitesPerPhase = 4;

  HaloJob(std::uint32_t ranks, std::uint32_t sites);

  // It spends far longer in kernel_0 than the others, which wait for it.
  std::uint32_t slow_rank() const { return ranks_ * 2 / 3; }

  profile::Tables own_tables(std::uint32_t rank) const;
  profile::Tables shared_tables(std::uint32_t rank) const;
  // What is added to the shared tables only after the merge.
  const profile::Table& symbols() const { return symbols_; }

 private:
  struct Phase {
    std::uint32_t number;
    Id receive, send, wait, reduce;
    std::vector<Id> kernel_lines;

    std::uint64_t message_bytes() const { return 64 << number % 9; }
  };
  struct Times {
    std::uint64_t kernel_ns, post_ns, wait_ns, reduce_ns;
  };

  Times times_of(std::uint32_t rank, const Phase& phase) const;
  std::uint32_t neighbour(std::uint32_t rank, std::uint32_t which) const;
  std::vector<profile::SampleRow> samples_of(std::uint32_t rank, const Phase& phase) const;
  void add_measures(std::uint32_t rank, profile::Tables& own) const;
  void add_waits(std::uint32_t rank, profile::Tables& own) const;
  void add_timeline(std::uint32_t rank, profile::Tables& own) const;
  std::uint64_t wall_ns() const;

  std::uint32_t ranks_;
  std::vector<Phase> phases_;
  profile::Tables definitions_;
  profile::Table symbols_;
};

}  // namespace waitscope::test
