#pragma once

#include <memory>

#include "runtime/profile_output.h"
#include "runtime/run.h"

namespace waitscope::runtime {

struct FinalProfile {
  std::unique_ptr<ProfileOutput> output;  // On rank 0, if no rank's part was lost.
  bool is_saved = false;                  // On every rank: whether it is whole and on disk.
  std::uint64_t all_arrived_ns = 0;       // On rank 0.
  Ticks all_arrived = 0;
};

// Takes each rank's last figures and merges them. Collective; the caller holds run.mutex.
FinalProfile merge_final_profile(Run& run, merge::Transport& transport) noexcept;

}  // namespace waitscope::runtime
