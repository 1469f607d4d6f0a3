#pragma once

#include "aggregator/profile/row.h"

// A rank's own tables of where and when its threads ran. Cores are the kernel's logical processors.
namespace waitscope::profile {

struct PlacementRow {
  std::uint32_t thread;
  std::string allowed_cores;  // At the thread's end or the run's, as in "0-3,8".
  std::uint32_t allowed_count;
  std::uint32_t host_cores;  // Online.
  std::uint64_t voluntary_switches;
  std::uint64_t involuntary_switches;
  bool has_run_delay;          // Not every kernel keeps it.
  std::uint64_t run_delay_ns;  // Ready to run, but waiting for a core. Start-up is left out.
  WAITSCOPE_TABLE(PlacementRow, "placement", KEY(thread), LEAST(allowed_cores),
                  LEAST(allowed_count), LEAST(host_cores), SUM(voluntary_switches),
                  SUM(involuntary_switches), MOST(has_run_delay), SUM(run_delay_ns));
};

// Processor time on one core, from the timer's samples; absent without them.
struct CoreUseRow {
  std::uint32_t thread;
  std::uint32_t core;
  std::uint64_t cpu_ns;
  WAITSCOPE_TABLE(CoreUseRow, "core_use", KEY(thread), KEY(core), SUM(cpu_ns));
};

// Wall time of the account in which just so many threads were computing on a core, from the timer's
// samples; absent without them. For the rest of the account, none was.
struct ConcurrencyRow {
  std::uint32_t busy_threads;  // From 1.
  std::uint64_t ns;
  WAITSCOPE_TABLE(ConcurrencyRow, "concurrency", KEY(busy_threads), SUM(ns));
};

}  // namespace waitscope::profile
