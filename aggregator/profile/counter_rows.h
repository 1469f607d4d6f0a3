#pragma once

#include <string_view>

#include "aggregator/profile/row.h"

// Counts of PAPI's events.
namespace waitscope::profile {

// Shared. An event that was asked for and has no row here was counted nowhere.
struct CounterEventRow {
  Id id;  // id_of(name).
  std::string name;
  bool is_estimated;    // It shared a hardware counter, or counts on some kinds of core only.
  std::uint64_t ranks;  // On which it was counted. On the others it is unknown, not 0.
  WAITSCOPE_TABLE(CounterEventRow, "counter_events", KEY(id), LEAST(name), MOST(is_estimated),
                  SUM(ranks));
};

// A rank's own. Like self time, it leaves out nested regions. Each thread has a row, if only of 0,
// for each event that it counted; its other zeros are absent.
struct CounterRow {
  std::uint32_t thread;
  Id node;
  Id event;
  std::uint64_t self_count;
  WAITSCOPE_TABLE(CounterRow, "counters", KEY(thread), KEY(node), KEY(event), SUM(self_count));
};

// scale * numerator / denominator, where both were counted and the denominator is not 0.
struct DerivedCounter {
  std::string_view key;
  std::string_view label;
  std::string_view numerator;
  std::string_view denominator;  // Empty for the thread-seconds in which the events were counted.
  double scale = 1;
};

inline constexpr DerivedCounter kDerivedCounters[] = {
    {"ipc", "IPC", "PAPI_TOT_INS", "PAPI_TOT_CYC"},
    {"flops_per_s", "FLOP/s", "PAPI_FP_OPS", ""},
    {"double_flops_per_s", "double FLOP/s", "PAPI_DP_OPS", ""},
    {"single_flops_per_s", "single FLOP/s", "PAPI_SP_OPS", ""},
    {"l1_miss_rate", "L1 miss rate", "PAPI_L1_DCM", "PAPI_L1_DCA"},
    {"l1_misses_per_1000_instructions", "L1 misses/kinstr", "PAPI_L1_DCM", "PAPI_TOT_INS", 1000},
    {"l2_miss_rate", "L2 miss rate", "PAPI_L2_DCM", "PAPI_L1_DCM"},
    {"l3_miss_rate", "L3 miss rate", "PAPI_L3_TCM", "PAPI_L3_TCA"},
    {"l3_misses_per_1000_instructions", "L3 misses/kinstr", "PAPI_L3_TCM", "PAPI_TOT_INS", 1000},
    {"branch_miss_rate", "branch miss rate", "PAPI_BR_MSP", "PAPI_BR_INS"},
    {"tlb_misses_per_1000_instructions", "TLB misses/kinstr", "PAPI_TLB_DM", "PAPI_TOT_INS", 1000},
    {"page_faults_per_s", "faults/s", "perf::PAGE-FAULTS", ""},
};

}  // namespace waitscope::profile
